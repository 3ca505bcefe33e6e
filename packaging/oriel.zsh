#compdef oriel
# Written by scripts/write_help_files.py from the program's --help. Do not edit.

if ((CURRENT == 2)); then
    compadd -- run trace lateness infer server shell password test --help --version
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
        '*--time[The field with each record'\''s time, such as ts or meta.sent]:[NAME=]FIELD:{compset -P "*="; _files}' \
        '*--time-format[Its pattern, such as d/M/yyyy, if the sample leaves that open]:PATTERN: ' \
        '*--header-line[The line of a CSV file'\''s header, or 0 if it has none]:N: ' \
        '*--sample[How many MiB of text to infer from]:MIB: ' \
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
        '*--time[The field with each record'\''s time, such as ts or meta.sent]:[NAME=]FIELD:{compset -P "*="; _files}' \
        '*--time-format[Its pattern, such as d/M/yyyy, if the sample leaves that open]:PATTERN: ' \
        '*--header-line[The line of a CSV file'\''s header, or 0 if it has none]:N: ' \
        '*--sample[How many MiB of text to infer from]:MIB: ' \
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
        '*--time[The field with each record'\''s time, such as ts or meta.sent]:[NAME=]FIELD:{compset -P "*="; _files}' \
        '*--time-format[Its pattern, such as d/M/yyyy, if the sample leaves that open]:PATTERN: ' \
        '*--header-line[The line of a CSV file'\''s header, or 0 if it has none]:N: ' \
        '*--sample[How many MiB of text to infer from]:MIB: ' \
        '*-h[Show this]' \
        '*--help[Show this]' \
        '*:file:_files'
    ;;
infer)
    _arguments \
        '*--time[The field with each record'\''s time, such as ts or meta.sent]:[NAME=]FIELD:{compset -P "*="; _files}' \
        '*--time-format[Its pattern, such as d/M/yyyy, if the sample leaves that open]:PATTERN: ' \
        '*--header-line[The line of a CSV file'\''s header, or 0 if it has none]:N: ' \
        '*--sample[How many MiB of text to infer from]:MIB: ' \
        '*-h[Show this]' \
        '*--help[Show this]' \
        '*:file:_files'
    ;;
server)
    _arguments \
        '*--listen[Where to listen; 127.0.0.1:8088 by default]:HOST\:PORT: ' \
        '*--data-dir[Where to keep topics and state; oriel-data by default]:DIR:_files' \
        '*--broker[Use a Kafka cluster, and share the work with other servers there]:HOST\:PORT: ' \
        '*--queries-file[Run these statements, and let no request define others]:FILE:_files' \
        '*--reset[Drop the stored state of one of that file'\''s queries]:NAME: ' \
        '*--config[Read settings from a file of NAME=VALUE lines]:FILE:_files' \
        '*-X[Give one setting]:NAME=VALUE: ' \
        '*--property[Give one setting]:NAME=VALUE: ' \
        '*-h[Print this]' \
        '*--help[Print this]' \
        '*--password-file[Ask for a password, of those that `oriel password` has written]:FILE:_files' \
        '*--no-auth[Let anyone in, though other machines can reach the address]' \
        '*--tls-cert[Speak HTTPS, with this certificate chain in PEM]:FILE:_files' \
        '*--tls-key[The private key of that certificate]:FILE:_files' \
        '*:file:_files'
    ;;
shell)
    _arguments \
        '*-e[Statements to run]:SQL: ' \
        '*--execute[Statements to run]:SQL: ' \
        '*-f[A file of statements to run; - is standard input]:FILE:_files' \
        '*--file[A file of statements to run; - is standard input]:FILE:_files' \
        '*--format[table, json or csv]:FORMAT: ' \
        '*--exact-csv[Do not disarm strings that a spreadsheet would run as formulas]' \
        '*-h[Show this]' \
        '*--help[Show this]' \
        '*--user[Asks for the password, unless ORIEL_PASSWORD holds it]:NAME: ' \
        '*--ca-cert[Trust these certificates, in PEM, and not the system'\''s]:FILE:_files' \
        '*--data-dir[Keep streams, tables and topics there, for the next time]:DIR:_files' \
        '*--broker[Use the topics of a Kafka cluster]:HOST\:PORT: ' \
        '*--config[Read settings from a file of NAME=VALUE lines]:FILE:_files' \
        '*-X[Give one setting]:NAME=VALUE: ' \
        '*--property[Give one setting]:NAME=VALUE: ' \
        '*:file:_files'
    ;;
password)
    _arguments \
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
