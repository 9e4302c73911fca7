#!/bin/sh
# Lists the anomalies of delimited text files. It changes nothing.
usage="usage: check.sh FILE..."
[ $# -gt 0 ] || { echo "$usage" >&2; exit 2; }

here=$(dirname "$0")
for file do
	[ -f "$file" ] || { echo "There is no file $file. $usage" >&2; exit 2; }
	if [ "$(head -c 4096 <"$file" | tr -dc '\000' | wc -c)" -gt 0 ]; then
		echo "$file is a workbook, UTF-16 or other binary file. Export it as UTF-8 CSV first." >&2
		exit 1
	fi
	case $file in /*) path=$file ;; *) path=./$file ;; esac
	QC_NAME=$file QC_PATH=$path LC_ALL=C \
		awk -f "$here/table.awk" -f "$here/values.awk" -f "$here/findings.awk" || exit
done
