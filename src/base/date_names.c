/* date_names.c - Names as Java has them for US English. Zone files hold no full names, and for
 * many zones no abbreviation either, so the much-used ones are listed here. */
#include "base/date_names.h"

#include "base/calendar.h"
#include "base/take.h"

static const date_name eras[] = {{{"BC", "Before Christ", "B"}}, {{"AD", "Anno Domini", "A"}}};

static const date_name quarters[] = {
    {{"Q1", "1st quarter", "1"}},
    {{"Q2", "2nd quarter", "2"}},
    {{"Q3", "3rd quarter", "3"}},
    {{"Q4", "4th quarter", "4"}},
};

static const date_name months[] = {
    {{"Jan", "January", "J"}}, {{"Feb", "February", "F"}}, {{"Mar", "March", "M"}},
    {{"Apr", "April", "A"}},   {{"May", "May", "M"}},      {{"Jun", "June", "J"}},
    {{"Jul", "July", "J"}},    {{"Aug", "August", "A"}},   {{"Sep", "September", "S"}},
    {{"Oct", "October", "O"}}, {{"Nov", "November", "N"}}, {{"Dec", "December", "D"}},
};

static const date_name weekdays[] = {
    {{"Sun", "Sunday", "S"}},    {{"Mon", "Monday", "M"}},   {{"Tue", "Tuesday", "T"}},
    {{"Wed", "Wednesday", "W"}}, {{"Thu", "Thursday", "T"}}, {{"Fri", "Friday", "F"}},
    {{"Sat", "Saturday", "S"}},
};

static const date_name half_days[] = {{{"AM", "AM", "a"}}, {{"PM", "PM", "p"}}};

const name_list era_names = {eras, 0, LENGTH(eras)};
const name_list quarter_names = {quarters, 1, LENGTH(quarters)};
const name_list month_names = {months, 1, LENGTH(months)};
const name_list weekday_names = {weekdays, 1, LENGTH(weekdays)};
const name_list half_day_names = {half_days, 0, LENGTH(half_days)};

/* Where an abbreviation has several meanings, the first is the one that is read. */
static const zone_name zone_names[] = {
    {"UTC", "Coordinated Universal Time", 0, "UTC"},
    {"GMT", "Greenwich Mean Time", 0, "GMT"},
    {"HST", "Hawaii-Aleutian Standard Time", -600, "Pacific/Honolulu"},
    {"AKST", "Alaska Standard Time", -540, "America/Anchorage"},
    {"AKDT", "Alaska Daylight Time", -480, "America/Anchorage"},
    {"PST", "Pacific Standard Time", -480, "America/Los_Angeles"},
    {"PDT", "Pacific Daylight Time", -420, "America/Los_Angeles"},
    {"MST", "Mountain Standard Time", -420, "America/Denver"},
    {"MDT", "Mountain Daylight Time", -360, "America/Denver"},
    {"CST", "Central Standard Time", -360, "America/Chicago"},
    {"CDT", "Central Daylight Time", -300, "America/Chicago"},
    {"EST", "Eastern Standard Time", -300, "America/New_York"},
    {"EDT", "Eastern Daylight Time", -240, "America/New_York"},
    {"AST", "Atlantic Standard Time", -240, "America/Halifax"},
    {"ADT", "Atlantic Daylight Time", -180, "America/Halifax"},
    {"NST", "Newfoundland Standard Time", -210, "America/St_Johns"},
    {"NDT", "Newfoundland Daylight Time", -150, "America/St_Johns"},
    {"COT", "Colombia Standard Time", -300, "America/Bogota"},
    {"BRT", "Brasilia Standard Time", -180, "America/Sao_Paulo"},
    {"BRST", "Brasilia Summer Time", -120, "America/Sao_Paulo"},
    {"ART", "Argentina Standard Time", -180, "America/Argentina/Buenos_Aires"},
    {"BST", "British Summer Time", 60, "Europe/London"},
    {"WET", "Western European Standard Time", 0, "Europe/Lisbon"},
    {"WEST", "Western European Summer Time", 60, "Europe/Lisbon"},
    {"CET", "Central European Standard Time", 60, "Europe/Paris"},
    {"CEST", "Central European Summer Time", 120, "Europe/Paris"},
    {"EET", "Eastern European Standard Time", 120, "Europe/Bucharest"},
    {"EEST", "Eastern European Summer Time", 180, "Europe/Bucharest"},
    {"MSK", "Moscow Standard Time", 180, "Europe/Moscow"},
    {"WAT", "West Africa Standard Time", 60, "Africa/Lagos"},
    {"CAT", "Central Africa Time", 120, "Africa/Maputo"},
    {"SAST", "South Africa Standard Time", 120, "Africa/Johannesburg"},
    {"EAT", "East Africa Time", 180, "Africa/Nairobi"},
    {"GST", "Gulf Standard Time", 240, "Asia/Dubai"},
    {"PKT", "Pakistan Standard Time", 300, "Asia/Karachi"},
    {"IST", "India Standard Time", 330, "Asia/Kolkata"},
    {"IST", "Irish Standard Time", 60, "Europe/Dublin"},
    {"IST", "Israel Standard Time", 120, "Asia/Jerusalem"},
    {"IDT", "Israel Daylight Time", 180, "Asia/Jerusalem"},
    {"ICT", "Indochina Time", 420, "Asia/Bangkok"},
    {"WIB", "Western Indonesia Time", 420, "Asia/Jakarta"},
    {"CST", "China Standard Time", 480, "Asia/Shanghai"},
    {"HKT", "Hong Kong Standard Time", 480, "Asia/Hong_Kong"},
    {"SGT", "Singapore Standard Time", 480, "Asia/Singapore"},
    {"JST", "Japan Standard Time", 540, "Asia/Tokyo"},
    {"KST", "Korean Standard Time", 540, "Asia/Seoul"},
    {"AWST", "Australian Western Standard Time", 480, "Australia/Perth"},
    {"ACST", "Australian Central Standard Time", 570, "Australia/Adelaide"},
    {"ACDT", "Australian Central Daylight Time", 630, "Australia/Adelaide"},
    {"AEST", "Australian Eastern Standard Time", 600, "Australia/Sydney"},
    {"AEDT", "Australian Eastern Daylight Time", 660, "Australia/Sydney"},
    {"NZST", "New Zealand Standard Time", 720, "Pacific/Auckland"},
    {"NZDT", "New Zealand Daylight Time", 780, "Pacific/Auckland"},
};

static bool take_in_style(slice *rest, const name_list *list, name_style style, int64_t *number) {
    for (int i = 0; i < list->count; i++) {
        if (!take_word(rest, slice_of(list->names[i].styles[style]))) continue;
        *number = list->first + i;
        return true;
    }
    return false;
}

bool date_name_take(slice *rest, const name_list *list, name_style style, int64_t *number) {
    return take_in_style(rest, list, style, number) ||
           (style == NAME_FULL && take_in_style(rest, list, NAME_SHORT, number));
}

const char *zone_name_at(const time_zone *zone, int64_t epoch_ms, name_style style) {
    const char *id = time_zone_id(zone);
    const char *abbreviation = time_zone_abbreviation(zone, epoch_ms);
    int64_t offset_ms = time_zone_offset_ms(zone, epoch_ms);
    for (size_t i = 0; i < LENGTH(zone_names); i++) {
        const zone_name *name = &zone_names[i];
        if (name->offset_minutes * MS_PER_MINUTE != offset_ms) continue;
        if (strcmp(name->abbreviation, abbreviation) == 0 || strcmp(name->zone_id, id) == 0)
            return style == NAME_FULL ? name->full : name->abbreviation;
    }
    if (strcmp(abbreviation, id) == 0) return id;
    return style != NAME_FULL && is_letter(abbreviation[0]) ? abbreviation : NULL;
}

const zone_name *zone_name_take(slice *rest) {
    const zone_name *found = NULL;
    slice text = *rest;
    for (size_t i = 0; i < LENGTH(zone_names); i++) {
        const zone_name *name = &zone_names[i];
        slice after = text;
        bool fits = take_word(&after, slice_of(name->full)) ||
                    take_word(&after, slice_of(name->abbreviation));
        if (!fits || after.size >= rest->size) continue;
        found = name;
        *rest = after;
    }
    return found;
}
