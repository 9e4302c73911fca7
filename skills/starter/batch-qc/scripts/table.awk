# Reads a delimited file: quoted fields, any line end, a BOM, and title lines above the header.

function trim(text) {
	sub(/^[ \t]+/, "", text)
	sub(/[ \t]+$/, "", text)
	return text
}

# Fills raw[1..lines].
function load(path,    line, parts, n, i) {
	while ((getline line < path) > 0) {
		if (lines == 0) sub(/^\357\273\277/, "", line)
		sub(/\r+$/, "", line)
		n = split(line, parts, "\r")
		for (i = 1; i <= n; i++) raw[++lines] = parts[i]
		if (n == 0) raw[++lines] = ""
	}
}

# Splits text into cell[1..n] and returns n. Sets unclosed when it ends inside quotes.
function splitRecord(text, delimiter,    n, i, c, value) {
	unclosed = 0
	if (index(text, "\"") == 0) return split(text, cell, "[" delimiter "]")
	for (i = 1; i <= length(text); i++) {
		c = substr(text, i, 1)
		if (unclosed && c == "\"" && substr(text, i + 1, 1) == "\"") { value = value c; i++ }
		else if (c == "\"" && (unclosed || trim(value) == "")) { if (!unclosed) value = ""; unclosed = !unclosed }
		else if (c == delimiter && !unclosed) { cell[++n] = value; value = "" }
		else value = value c
	}
	cell[++n] = value
	return n
}

# Reads the next record that is not blank into cell[], and returns its width, or 0 at the end.
# It starts at line at. A quote that nothing closes soon is taken to end with its line.
function nextRecord(delimiter,    text, n, last) {
	while (cursor < lines) {
		at = last = ++cursor
		text = raw[at]
		if (text ~ /^[ \t,;|"]*$/) continue
		n = splitRecord(text, delimiter)
		while (unclosed && last < lines && last < at + 20) {
			text = text " " raw[++last]
			if (index(raw[last], "\"")) n = splitRecord(text, delimiter)
		}
		if (unclosed || (last > at && width && n != width)) return splitRecord(raw[at], delimiter)
		cursor = last
		return n
	}
	return 0
}

# Sets delimiter and width to those on which most of the first records agree.
function findLayout(    candidates, i, records, n, votes, best, found) {
	split(",:\t:;:|", candidates, ":")
	delimiter = ","
	found = 1
	for (i = 1; i <= 4; i++) {
		cursor = 0
		for (records = 0; records < 50 && (n = nextRecord(candidates[i])); records++)
			if (n > 1 && (++votes[i, n] > best || (votes[i, n] == best && n > found))) {
				best = votes[i, n]
				delimiter = candidates[i]
				found = n
			}
	}
	width = found
}

# Fills name[] from the first record that is about as wide as the table.
function readHeader(    n, i, filled) {
	cursor = 0
	while ((n = nextRecord(delimiter))) {
		filled = 0
		for (i = 1; i <= n; i++) if (trim(cell[i]) != "") filled++
		if (raw[at] !~ /^(# |sep=)/ && (width == 1 || (filled > 1 && filled * 2 >= width))) break
	}
	for (i = 1; i <= n; i++) name[i] = trim(cell[i]) == "" ? "column " i : trim(cell[i])
	width = n
	return at
}
