# Tells what kind of value a cell holds.

function isMissing(text) {
	return tolower(text) ~ /^(na|n\/a|#n\/a|nan|null|nil|-|--|\?)$/ || text == ""
}

# Returns whether text is a number, and sets number to it.
function parseNumber(text) {
	gsub(/\$|%|\342\202\254|\302\243|\302\240/, "", text)
	text = trim(text)
	sub(/^\342\210\222/, "-", text)
	if (text ~ /^\([0-9.,]+\)$/) text = "-" substr(text, 2, length(text) - 2)
	if (text ~ /^[-+]?[0-9][0-9]?[0-9]?([ '][0-9][0-9][0-9])+([.,][0-9]+)?$/) gsub(/[ ']/, "", text)
	if (decimalComma && text ~ /^[-+]?[0-9.]+(,[0-9]+)?$/ && text !~ /\.[0-9]?[0-9]?$/) {
		gsub(/\./, "", text)
		sub(/,/, ".", text)
	} else if (text ~ /^[-+]?[0-9][0-9]?[0-9]?(,[0-9][0-9][0-9])+(\.[0-9]+)?$/) gsub(/,/, "", text)
	number = text + 0
	return text ~ /^[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?$/
}

function isDay(year, month, day) {
	if (month < 1 || month > 12 || day < 1) return 0
	if (month == 2) return day <= 28 + (year % 4 == 0 && (year % 100 != 0 || year % 400 == 0))
	return day <= 30 + (month + (month > 7)) % 2
}

# Is dateForm for 1 Mar 2026, 01-Mar-26 and March 1, 2026.
function namedDateForm(text,    part, months, dayFirst, month) {
	if (split(tolower(text), part, /[-\/., ]+/) != 3 || part[3] !~ /^[0-9][0-9]([0-9][0-9])?$/) return ""
	dayFirst = part[1] ~ /^[0-9]/
	if (part[2 - dayFirst] !~ /^[0-9][0-9]?$/ || length(part[1 + dayFirst]) < 3) return ""
	month = split("january february march april may june july august september october november december", months, " ")
	while (month && index(months[month], part[1 + dayFirst]) != 1) month--
	if (!month) return ""
	dateYear = part[3] + (length(part[3]) == 2 ? 2000 : 0)
	dateExists = isDay(dateYear, month, part[2 - dayFirst] + 0)
	return "month named " dayFirst
}

# Returns the form of a date, or "" for other text. Sets dateYear, and dateExists,
# for which either order of day and month will do.
function dateForm(text,    part, separator) {
	sub(/[T ][0-9][0-9]?:[0-9][0-9].*$/, "", text)
	if (text ~ /[A-Za-z].*[0-9][0-9]$/) return namedDateForm(text)
	if (text !~ /^[0-9]+[-\/.][0-9][0-9]?[-\/.][0-9]+$/) return ""
	split(text, part, /[-\/.]/)
	separator = substr(text, length(part[1]) + 1, 1)
	if (length(part[1]) == 4) {
		dateYear = part[1] + 0
		dateExists = isDay(dateYear, part[2] + 0, part[3] + 0)
		return "year first" separator
	}
	if (length(part[1]) > 2 || (length(part[3]) != 4 && (length(part[3]) != 2 || separator == "."))) return ""
	dateYear = part[3] + (length(part[3]) == 2 ? 2000 : 0)
	dateExists = isDay(dateYear, part[2] + 0, part[1] + 0) || isDay(dateYear, part[1] + 0, part[2] + 0)
	return "year last" separator
}

function isEmail(text) {
	return text ~ /^[^@ ]+@[^@ .]+(\.[^@ .]+)+$/
}

# Whether two different words are one slip of the keyboard apart.
function isTypo(a, b,    i) {
	if (length(a) < 4 || length(b) < 4 || (a b) ~ /[0-9]/) return 0
	for (i = 1; i <= length(a) && substr(a, i, 1) == substr(b, i, 1); i++);
	a = substr(a, i)
	b = substr(b, i)
	return substr(a, 2) == substr(b, 2) || substr(a, 2) == b || a == substr(b, 2) ||
		(substr(a, 2, 1) substr(a, 1, 1) substr(a, 3)) == b
}

# Sorts list[1..n] as numbers.
function sortNumbers(list, n,    gap, i, j, value) {
	for (gap = int(n / 2); gap > 0; gap = gap == 2 ? 1 : int(gap / 2.2))
		for (i = gap + 1; i <= n; i++) {
			value = list[i]
			for (j = i; j > gap && list[j - gap] > value; j -= gap) list[j] = list[j - gap]
			list[j] = value
		}
}
