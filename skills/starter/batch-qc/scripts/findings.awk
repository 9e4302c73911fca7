# Learns what is usual in each column, then lists the cells and rows that are not.

BEGIN {
	load(ENVIRON["QC_PATH"])
	findLayout()
	headerLine = readHeader()
	if (width == 0) fail("is empty")
	if (raw[headerLine] ~ /^[ \t]*[[{]/) fail("is JSON, and this check reads delimited text such as CSV")
	dataStart = cursor
	findDecimalMark()
	profile()
	if (rows == 0) fail("has a header and no rows")
	for (c = 1; c <= width; c++) classify(c)
	inspect()
	report()
}

function fail(problem) {
	print ENVIRON["QC_NAME"] " " problem "." | "cat >&2"
	exit 1
}

function findDecimalMark(    c, commas, points) {
	for (cursor = dataStart; cursor < dataStart + 200 && nextRecord(delimiter); )
		for (c = 1; c <= width; c++) {
			commas += cell[c] ~ /^[^A-Za-z,]*[0-9],[0-9][0-9]?([^0-9A-Za-z,]*|[0-9][0-9]+)$/
			points += cell[c] ~ /^[^A-Za-z.]*[0-9]\.[0-9][0-9]?([^0-9A-Za-z.]*|[0-9][0-9]+)$/
		}
	decimalComma = commas > points
}

function profile(    n, c, text, form, stride, record) {
	stride = int(lines / 5000) + 1
	for (cursor = dataStart; (n = nextRecord(delimiter)); ) {
		rows++
		record = joined(n)
		if (n != width || record in firstLine) continue
		firstLine[record] = at
		whole++
		for (c = 1; c <= width; c++) {
			if (isMissing(text = trim(cell[c]))) continue
			filled[c]++
			if (!uses[c, tolower(text)]++) word[c, ++distinct[c]] = tolower(text)
			if (++spelled[c, text] > spelled[c, usual[c, tolower(text)]] + 0) usual[c, tolower(text)] = text
			if ((form = dateForm(text)) != "") {
				dates[c]++
				if (++forms[c, form] > forms[c, mainForm[c]] + 0) { mainForm[c] = form; example[c] = text }
				if (whole % stride == 0) sample[c, "date", ++sampled[c, "date"]] = dateYear
			} else if (parseNumber(text)) {
				numbers[c]++
				negatives[c] += number < 0
				if (whole % stride == 0) sample[c, "number", ++sampled[c, "number"]] = number
			} else emails[c] += isEmail(text)
		}
	}
}

function joined(n,    c, record) {
	for (c = 1; c <= n; c++) record = record SUBSEP trim(cell[c])
	return record
}

function classify(c,    i, n, list, spread) {
	if (dates[c] * 2 > filled[c]) kind[c] = "date"
	else if (numbers[c] * 5 >= filled[c] * 3 && filled[c]) kind[c] = "number"
	else if (emails[c] * 2 > filled[c]) kind[c] = "email"
	isLabel[c] = tolower(name[c]) ~ /(^|[ _-])(id|key|sku|code|no|number|zip|phone)$/ || name[c] ~ /[a-z]I[dD]$/
	isKey[c] = distinct[c] * 5 >= filled[c] * 4 && (isLabel[c] || kind[c] == "email") && (c == 1 || distinct[c] * 10 >= filled[c] * 9)
	if ((n = sampled[c, kind[c]]) < 5) return
	for (i = 1; i <= n; i++) list[i] = sample[c, kind[c], i]
	sortNumbers(list, n)
	median[c] = list[int((n + 1) / 2)]
	low[c] = list[1 + int(n / 4)]
	high[c] = list[n - int(n / 4)]
	# Where most values are equal, their size stands in for their spread.
	if ((spread = high[c] - low[c]) == 0) spread = median[c] > 1 || median[c] < -1 ? (median[c] < 0 ? -median[c] : median[c]) : 1
	if (kind[c] == "date") spread = high[c] - low[c] + 2
	floor[c] = low[c] - 5 * spread
	ceiling[c] = high[c] + 5 * spread
}

function inspect(    n, c, record) {
	for (c = 1; c <= width; c++) {
		if (named[tolower(name[c])]++) note("error", "header", "line " headerLine ": two columns are named " quoted(name[c]))
		if (filled[c] * 2 < whole) note("suspect", "sparse", "column " name[c] " is empty in " whole - filled[c] " of " whole " rows")
	}
	for (cursor = dataStart; (n = nextRecord(delimiter)); ) {
		record = joined(n)
		if (unclosed) note("error", "quote", "line " at ": a quote is never closed")
		else if (n != width) note("error", "width", "line " at ": the row has " n " fields instead of " width)
		else if (firstLine[record] != at) note("error", "duplicate", "line " at ": duplicate of line " firstLine[record] " (" name[1] " " shown(trim(cell[1])) ")")
		else for (c = 1; c <= width; c++) inspectCell(c, trim(cell[c]))
	}
}

function inspectCell(c, text,    lower, i) {
	if (isMissing(text)) {
		if (filled[c] * 2 >= whole) flag("error", c, "missing", "is missing" (text == "" ? "" : " (" quoted(text) ")"))
		return
	}
	lower = tolower(text)
	if (isKey[c] && (c, lower) in keyLine) flag("error", c, "key", shown(text) " is a duplicate, already on line " keyLine[c, lower])
	else if (isKey[c]) keyLine[c, lower] = at
	if (kind[c] == "number") inspectNumber(c, text)
	else if (kind[c] == "date") inspectDate(c, text)
	else if (kind[c] == "email") { if (!isEmail(text)) flag("error", c, "email", quoted(text) " is not a valid email address") }
	else if (usual[c, lower] != text) flag("suspect", c, "case", quoted(text) " is spelled " quoted(usual[c, lower]) " elsewhere")
	else if (uses[c, lower] == 1 && distinct[c] <= 50)
		for (i = 1; i <= distinct[c]; i++)
			if (uses[c, word[c, i]] > 1 && isTypo(lower, word[c, i])) flag("suspect", c, "typo", quoted(text) " may be a typo of " quoted(usual[c, word[c, i]]))
}

function inspectNumber(c, text) {
	if (!parseNumber(text)) flag("error", c, "type", quoted(text) " is not a number")
	else if (isLabel[c]) return
	else if (c in floor && (number > ceiling[c] || (number < floor[c] && (number >= 0 || low[c] < 0)))) flag("suspect", c, "outlier", text " is an outlier (most are " low[c] " to " high[c] ")")
	else if (number < 0 && (negatives[c] == 1 || negatives[c] * 8 <= numbers[c])) flag("suspect", c, "negative", text " is negative")
}

function inspectDate(c, text,    form) {
	if ((form = dateForm(text)) == "" || !dateExists) flag("error", c, "date", quoted(text) " is not a valid date")
	else if (form != mainForm[c]) flag("suspect", c, "form", quoted(text) " is in another date format than " example[c])
	else if (c in floor && (dateYear < floor[c] || dateYear > ceiling[c])) flag("suspect", c, "year", text " is far from the other dates")
}

function shown(text) { return length(text) > 40 ? substr(text, 1, 40) "..." : text }
function quoted(text) { return "\"" shown(text) "\"" }
function flag(level, c, type, problem) { note(level, type " in " name[c], "line " at ": " name[c] " " problem) }

# Lists five findings of a type, and counts the rest.
function note(level, type, finding) {
	total[level]++
	if (++ofType[type] <= 5) listed[level] = listed[level] "- " finding "\n"
	else if (ofType[type] == 6) overflow[level, ++overflows[level]] = type
}

function section(level, title,    i) {
	if (!total[level]) return
	printf "%s (%d):\n%s", title, total[level], listed[level]
	for (i = 1; i <= overflows[level]; i++) printf "- and %d more like these (%s)\n", ofType[overflow[level, i]] - 5, overflow[level, i]
}

function report() {
	printf "%s: %d rows, %d columns.\n", ENVIRON["QC_NAME"], rows, width
	section("error", "Errors")
	section("suspect", "Suspicious values")
	if (!total["error"] && !total["suspect"]) print "No anomalies."
}
