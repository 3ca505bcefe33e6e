# Written by scripts/write_help_files.py from the program's --help. Do not edit.
# shellcheck shell=bash

_oriel() {
    local current=$2 previous=$3 command='' words=''
    ((COMP_CWORD == 1)) || command=${COMP_WORDS[1]}
    case $command:$previous:$current in
    :*) words="run trace lateness infer server shell password test --help --version" ;;
    run:-e:* | run:--execute:*) ;;
    run:--format:*) words="table json csv records" ;;
    run:--threads:*) ;;
    run:-X:* | run:--property:*) ;;
    run:--time:*) ;;
    run:--time-format:*) ;;
    run:--header-line:*) ;;
    run:--sample:*) ;;
    run:--memory-limit:*) ;;
    run:--reset:*) ;;
    run:--broker:*) ;;
    run:--start:*) ;;
    run:*:-*) words="-e --execute -i --input -o --output --format --exact-csv --follow --keep-open --strict --summary --threads --config -X --property -h --help --time --time-format --header-line --sample --data-dir --memory-limit --reset --new-input --broker --start --until-end" ;;
    trace:--key:*) ;;
    trace:--from:*) ;;
    trace:--to:*) ;;
    trace:--limit:*) ;;
    trace:--query:*) ;;
    trace:-e:* | trace:--execute:*) ;;
    trace:--threads:*) ;;
    trace:-X:* | trace:--property:*) ;;
    trace:--time:*) ;;
    trace:--time-format:*) ;;
    trace:--header-line:*) ;;
    trace:--sample:*) ;;
    trace:*:-*) words="--key --from --to --limit --query --svg -e --execute -i --input --strict --threads --config -X --property --time --time-format --header-line --sample -h --help" ;;
    lateness:--grace:*) ;;
    lateness:--query:*) ;;
    lateness:--format:*) words="table json" ;;
    lateness:-e:* | lateness:--execute:*) ;;
    lateness:--threads:*) ;;
    lateness:-X:* | lateness:--property:*) ;;
    lateness:--time:*) ;;
    lateness:--time-format:*) ;;
    lateness:--header-line:*) ;;
    lateness:--sample:*) ;;
    lateness:*:-*) words="--grace --query --format -e --execute -i --input --strict --threads --config -X --property --time --time-format --header-line --sample -h --help" ;;
    infer:--time:*) ;;
    infer:--time-format:*) ;;
    infer:--header-line:*) ;;
    infer:--sample:*) ;;
    infer:*:-*) words="--time --time-format --header-line --sample -h --help" ;;
    server:--listen:*) ;;
    server:--broker:*) ;;
    server:--reset:*) ;;
    server:-X:* | server:--property:*) ;;
    server:*:-*) words="--listen --data-dir --broker --queries-file --reset --config -X --property -h --help --password-file --no-auth --tls-cert --tls-key" ;;
    shell:-e:* | shell:--execute:*) ;;
    shell:--format:*) ;;
    shell:--user:*) ;;
    shell:--broker:*) ;;
    shell:-X:* | shell:--property:*) ;;
    shell:*:-*) words="-e --execute -f --file --format --exact-csv -h --help --user --ca-cert --data-dir --broker --config -X --property" ;;
    password:*:-*) words="" ;;
    test:*:-*) words="-s --sql-file -i --input-file -o --output-file --restore-often -h --help" ;;
    *) compopt -o default ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

complete -F _oriel oriel
