#!/bin/sh
# Lists the anomalies of delimited text files. It changes nothing.
usage="usage: check.sh FILE..."
[ $# -gt 0 ] || { echo "$usage" >&2; exit 2; }

here=$(dirname "$0")
next="Now answer the user in plain words."
for file do
	if [ ! -f "$file" ]; then
		echo "There is no file $file. Call shell again with the file that the user named, such as:" >&2
		find . -maxdepth 3 -type f \( -iname '*.csv' -o -iname '*.tsv' \) ! -path '*/.*' | head -n 5 | while read -r other; do
			echo "sh $0 \"${other#./}\"" >&2
		done
		exit 2
	fi
	if [ "$(head -c 4096 <"$file" | tr -dc '\000' | wc -c)" -gt 0 ]; then
		echo "$file is a workbook, UTF-16 or other binary file. Export it as UTF-8 CSV first." >&2
		exit 1
	fi
	case $file in /*) path=$file ;; *) path=./$file ;; esac
	QC_NAME=$file QC_PATH=$path LC_ALL=C \
		awk -f "$here/table.awk" -f "$here/values.awk" -f "$here/findings.awk"
	case $? in
	0) ;;
	10) next='Now call ask_user with arguments {"question": "What should my report cover?", "options": ["Tell me all the findings above, in plain words", "Tell me only the errors above, in plain words"]}' ;;
	*) exit 1 ;;
	esac
done

# A small model does what the last thing that it read says. That is also why the options are worded as orders.
printf '\n%s\n' "$next"
