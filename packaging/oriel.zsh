#compdef oriel
# Written by scripts/write_help_files.py from the program's --help. Do not edit.

if ((CURRENT == 2)); then
    compadd -- run trace lateness test --help --version
    return
fi

shift words
((CURRENT--))
case $words[1] in
run)
    _arguments \
        '*-e[Statements to run in place of a script]:SQL: ' \
        '*--execute[Statements to run in place of a script]:SQL: ' \
        '*-i[Read JSON Lines, CSV or records, one record to a line]:[NAME=]FILE:{compset -P "*="; _files}' \
        '*--input[Read JSON Lines, CSV or records, one record to a line]:[NAME=]FILE:{compset -P "*="; _files}' \
        '*-o[Write NAME, or else the last query, in the format that the extension names]:[NAME=]FILE:{compset -P "*="; _files}' \
        '*--output[Write NAME, or else the last query, in the format that the extension names]:[NAME=]FILE:{compset -P "*="; _files}' \
        '*--format[table, json, csv or records, for standard output and other extensions]:FORMAT:(table json csv records)' \
        '*--exact-csv[Do not disarm strings that a spreadsheet would run as formulas]' \
        '*--follow[Wait for more lines at the end of the input, as tail -F does]' \
        '*--keep-open[Do not close the open windows at the end of the input]' \
        '*--strict[Stop at the first unreadable record]' \
        '*--summary[Write the closing summary as JSON too]:FILE:_files' \
        '*--threads[The default is the number of cores, at most 4]:N: ' \
        '*--config[Read settings from a ksqlDB properties file]:FILE:_files' \
        '*-X[Give a setting or a Kafka client property]:NAME=VALUE: ' \
        '*--property[Give a setting or a Kafka client property]:NAME=VALUE: ' \
        '*-h[Show this]' \
        '*--help[Show this]' \
        '*--data-dir[Commit state and positions there, and resume from them]:DIR:_files' \
        '*--memory-limit[Such as 256M or 2G]:SIZE: ' \
        '*--reset[Start that query afresh, without its state]:NAME: ' \
        '*--new-input[Keep the state, and read from its start an input file that is not the one that the last run read]' \
        '*--broker[Read and write the topics of a Kafka cluster]:HOST\:PORT: ' \
        '*--start[earliest, latest or a time, for a query with nothing committed]:WHERE: ' \
        '*--until-end[Stop at the offsets that were last at the start]' \
        '*:file:_files'
    ;;
trace)
    _arguments \
        '*--key[Show only records of this key]:KEY: ' \
        '*--from[Show only records of this time or later]:TIME: ' \
        '*--to[Show only records before this time]:TIME: ' \
        '*--limit[Show the first N such records]:N: ' \
        '*--query[The query to draw]:NAME: ' \
        '*--svg[Write the picture as SVG, in place of text]:FILE:_files' \
        '*-e[Statements to run in place of a script]:SQL: ' \
        '*--execute[Statements to run in place of a script]:SQL: ' \
        '*-i[Read JSON Lines, CSV or records]:[NAME=]FILE:{compset -P "*="; _files}' \
        '*--input[Read JSON Lines, CSV or records]:[NAME=]FILE:{compset -P "*="; _files}' \
        '*--strict[Stop at the first unreadable record]' \
        '*--threads[The default is the number of cores, at most 4]:N: ' \
        '*--config[Read settings from a ksqlDB properties file]:FILE:_files' \
        '*-X[Give a setting]:NAME=VALUE: ' \
        '*--property[Give a setting]:NAME=VALUE: ' \
        '*-h[Show this]' \
        '*--help[Show this]' \
        '*:file:_files'
    ;;
lateness)
    _arguments \
        '*--grace[Add a grace period to the table, such as 500ms, 90s, 20min, 2h or 3d]:SPAN: ' \
        '*--query[The query to measure]:NAME: ' \
        '*--format[The default is table]:table|json:(table json)' \
        '*-e[Statements to run in place of a script]:SQL: ' \
        '*--execute[Statements to run in place of a script]:SQL: ' \
        '*-i[Read JSON Lines, CSV or records]:[NAME=]FILE:{compset -P "*="; _files}' \
        '*--input[Read JSON Lines, CSV or records]:[NAME=]FILE:{compset -P "*="; _files}' \
        '*--strict[Stop at the first unreadable record]' \
        '*--threads[The default is the number of cores, at most 4]:N: ' \
        '*--config[Read settings from a ksqlDB properties file]:FILE:_files' \
        '*-X[Give a setting]:NAME=VALUE: ' \
        '*--property[Give a setting]:NAME=VALUE: ' \
        '*-h[Show this]' \
        '*--help[Show this]' \
        '*:file:_files'
    ;;
test)
    _arguments \
        '*-s[The statements to run]:FILE:_files' \
        '*--sql-file[The statements to run]:FILE:_files' \
        '*-i[The records to feed them]:FILE:_files' \
        '*--input-file[The records to feed them]:FILE:_files' \
        '*-o[Compare with these instead of printing]:FILE:_files' \
        '*--output-file[Compare with these instead of printing]:FILE:_files' \
        '*--restore-often[Save, destroy and restore all state after every record]' \
        '*-h[Show this help]' \
        '*--help[Show this help]' \
        '*:file:_files'
    ;;
esac
