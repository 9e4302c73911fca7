package finding

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var (
	questionWord = regexp.MustCompile(`(?i)\b(?:how many|how much|what|which|who|when|whether|why|if)\b`)
	counted      = regexp.MustCompile(`(?i)\b(?:how many|count|number of)\b`)
	summed       = regexp.MustCompile(`(?i)\b(?:how much|total|sum|adds? up|altogether|overall|comes? to)\b`)
	averaged     = regexp.MustCompile(`(?i)\b(?:average|mean)\b`)
	ranked       = regexp.MustCompile(`(?i)\b(?:most|commonest|top|highest|largest|biggest|busiest|per|each)\b`)
	ended        = regexp.MustCompile(`(?i)\b(?:first|earliest|last|latest)\b`)
	// These ask for more than rows that equal a value.
	compared = regexp.MustCompile(`(?i)[<>%]|\b(?:over|under|above|below|than|at least|at most|exceed\w*|before|after|between|since|until|except|older|newer|\d+xx|or more)\b`)
	beyond   = regexp.MustCompile(`(?i)n['’]t\b|\b(?:not|no|never|without|other|or|distinct|unique|different|duplicate\w*|percent\w*|share|ratio|median|second|hour|minute|day|month|year|` +
		`least|lowest|smallest|fewest|empty|blank|missing|left|remain\w*|words|bytes|files|revenue|times \w+ by|january|february|march|april|june|july|august|september|october|november|december)\b`)
	particular = regexp.MustCompile(`\b(\d[\d.:-]*\d)|[a-z] ([A-Z][A-Za-z]*[A-Za-z])\b`)
	isID       = regexp.MustCompile(`(?:^|_)(?:id|no|year)$`)
)

// Tally answers a request's question from the whole of a table or a log. It counts, adds up and ranks the rows that have the values which
// the request names.
func Tally(request, question, file, text string) string {
	request, question = strings.ReplaceAll(request, file, ""), strings.ReplaceAll(question, file, "")
	s := readSheet(file, text)
	filters := s.filters(request)
	if m := extreme.FindStringSubmatch(question); m != nil && len(filters) <= 1 && !grouped.MatchString(question) && !compared.MatchString(request) && !beyondExtremes.MatchString(question) && !beyond.MatchString(extreme.ReplaceAllString(question, "")) && !unknown(question, filters) {
		if fact := s.extreme(filters, request, question, m[1] == ""); fact != "" {
			return fact
		}
	}
	if len(s.rows) == 0 || len(filters) > 3 || !answerable(request, question, filters) {
		return ""
	}
	// Values of one column are counted apart, and those of several together.
	selections := [][]filter{filters}
	if len(filters) > 1 && slices.ContainsFunc(filters[1:], func(f filter) bool { return f.column == filters[0].column }) {
		selections = slices.Collect(slices.Chunk(filters, 1))
	}
	var facts []string
	for _, selection := range selections {
		fact := s.describe(file, selection, request, question)
		if fact == "" {
			return ""
		}
		facts = append(facts, fact)
	}
	return strings.Join(facts, "\n")
}

func answerable(request, question string, filters []filter) bool {
	parts := questionWord.FindAllStringIndex(question, -1)
	for i, at := range parts {
		part := question[at[0]:]
		if i+1 < len(parts) {
			part = question[at[0]:parts[i+1][0]]
		}
		if !slices.ContainsFunc([]*regexp.Regexp{counted, summed, averaged, ranked, ended}, func(kind *regexp.Regexp) bool { return kind.MatchString(part) }) {
			return false
		}
	}
	return question != "" && !unknown(question, filters) && !compared.MatchString(request) && !beyond.MatchString(question)
}

// unknown reports whether a question has a number or a proper name that no row has.
func unknown(question string, filters []filter) bool {
	return slices.ContainsFunc(particular.FindAllStringSubmatch(question, -1), func(m []string) bool {
		return !slices.ContainsFunc(filters, func(f filter) bool { return strings.Contains(strings.ToLower(f.value), strings.ToLower(m[1]+m[2])) })
	})
}

// describe is empty if some of the question stays open.
func (s sheet) describe(file string, filters []filter, request, question string) string {
	rows, unit := s.matching(filters), "rows"
	if s.header == nil {
		unit = "lines"
	}
	var values []string
	for _, f := range filters {
		values = append(values, f.value)
	}
	facts := []string{fmt.Sprintf("%s has %d %s with %s.", file, len(rows), unit, strings.Join(values, " and "))}
	if len(filters) == 0 {
		facts = []string{fmt.Sprintf("%s has %d %s in all.", file, len(rows), unit)}
	}
	measure := s.measure(request, question)
	counts := counted.MatchString(question) && measure < 0
	// With no value to go by, "how many failed" has a condition that was not understood.
	if len(rows) == 0 || len(filters) == 0 && (counts && !ranked.MatchString(question) || ended.MatchString(question)) {
		return ""
	}
	switch {
	case ranked.MatchString(question):
		ranking := s.ranking(rows, filters, measure, question)
		if ranking == "" {
			return ""
		}
		facts = append(facts, ranking)
	case measure < 0 && (averaged.MatchString(question) || summed.MatchString(question) && !counts):
		return ""
	}
	if measure >= 0 {
		facts = append(facts, s.sums(rows, measure, question))
	}
	if ended.MatchString(question) {
		facts = append(facts, "The first is: "+rows[0].text, "The last is: "+rows[len(rows)-1].text)
	}
	return strings.Join(facts, "\n")
}

func (s sheet) sums(rows []row, measure int, question string) string {
	sum, rows := 0.0, measured(rows, measure)
	for _, r := range rows {
		sum += r.amount(measure)
	}
	if averaged.MatchString(question) && len(rows) > 0 {
		return fmt.Sprintf("Their average %s is %s, and their total is %s.", s.header[measure], spell(sum/float64(len(rows))), spell(sum))
	}
	return fmt.Sprintf("Their total %s is %s.", s.header[measure], spell(sum))
}

// spell rounds away what adding up floats leaves behind.
func spell(amount float64) string {
	text := strings.TrimRight(fmt.Sprintf("%.6f", amount), "0")
	if len(text)-strings.Index(text, ".") == 2 {
		text += "0"
	}
	return strings.TrimSuffix(text, ".")
}

func names(text string) func(column string) bool {
	return func(column string) bool {
		first, _, _ := strings.Cut(column, "_")
		return regexp.MustCompile(`(?i)\b(?:` + regexp.QuoteMeta(strings.TrimSuffix(column, "s")) + `|` + regexp.QuoteMeta(first) + `)s?\b`).MatchString(text)
	}
}

// measure is the column to add up, or -1: the one of numbers that the question names, or else the only one.
func (s sheet) measure(request, question string) int {
	amounts := func(text string) []int {
		return s.columns(true, func(column string) bool { return !isID.MatchString(column) && (text == "" || names(text)(column)) })
	}
	switch named, all := amounts(question), amounts(""); {
	case len(named) == 1 && len(amounts(request)) == 1:
		return named[0]
	case len(all) == 1 && (averaged.MatchString(question) || summed.MatchString(question) && !counted.MatchString(question)):
		return all[0]
	}
	return -1
}

// commonest names the leading value of each column of a log. Which of them is meant is for the model to see.
func commonest(rows []row, isFree func(column int) bool) string {
	const maxColumns = 3
	var leaders []string
	for column, field := range rows[0].fields {
		all := groups(rows, column, -1)
		isTime := digitsOnly.MatchString(field) && strings.Count(field, ".") != 3
		if isFree(column) && !isTime && len(all) > 1 && all[0].size > all[1].size && len(leaders) < maxColumns {
			leaders = append(leaders, fmt.Sprintf("%s (%s times)", all[0].value, spell(all[0].size)))
		}
	}
	if len(leaders) == 0 {
		return ""
	}
	return "Commonest in those, column by column: " + strings.Join(leaders, ", ") + "."
}

func (s sheet) ranking(rows []row, filters []filter, measure int, question string) string {
	const maxGroups = 8
	isFree := func(column int) bool {
		return !slices.ContainsFunc(filters, func(f filter) bool { return f.column == column })
	}
	named := slices.DeleteFunc(s.columns(false, names(question)), func(column int) bool { return !isFree(column) })
	switch {
	case s.header == nil && mostOnly.MatchString(question):
		return commonest(rows, isFree)
	case len(named) != 1 || averaged.MatchString(question) || measure < 0 && !mostRows.MatchString(question):
		return ""
	}
	all, by := groups(rows, named[0], measure), "number of rows"
	if len(all) > maxGroups && !mostOnly.MatchString(question) {
		return ""
	}
	if measure >= 0 {
		by = "total " + s.header[measure]
	}
	var parts []string
	for _, g := range all[:min(len(all), maxGroups)] {
		parts = append(parts, g.value+" "+spell(g.size))
	}
	return fmt.Sprintf("Each %s by %s, the highest first: %s.", s.header[named[0]], by, strings.Join(parts, ", "))
}

var (
	mostOnly = regexp.MustCompile(`(?i)\b(?:most|commonest|highest|largest|biggest|busiest)\b`)
	mostRows = regexp.MustCompile(`(?i)\b(?:most (?:of|often|common\w*|frequent\w*|\w+[^s]s)|commonest|how many)\b`)
)
