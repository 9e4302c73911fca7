package finding

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	extreme        = regexp.MustCompile(`(?i)\b(?:(slowest|longest|largest|biggest|highest|heaviest|most expensive)|fastest|quickest|shortest|smallest|lowest|cheapest)\b`)
	grouped        = regexp.MustCompile(`(?i)\b(?:total\w*|overall|average|mean|combined|altogether|per|each|how many|number of|count)\b`)
	beyondExtremes = regexp.MustCompile(`(?i)\b(?:top|second|two|three|five|ten|not|\d+)\b`)
)

// extreme finds the one row with the highest number, or with lowest the lowest.
func (s sheet) extreme(filters []filter, request, question string, lowest bool) string {
	rows, column, name := s.matching(filters), s.measure(request, question+" total"), "number"
	if s.header == nil {
		column = s.mostVaried()
	} else if column >= 0 {
		name = s.header[column]
	}
	if column < 0 {
		return ""
	}
	if rows = measured(rows, column); len(rows) == 0 {
		return ""
	}
	byAmount := func(a, b row) int { return cmp.Compare(a.amount(column), b.amount(column)) }
	found, end := slices.MaxFunc(rows, byAmount), "highest"
	if lowest {
		found, end = slices.MinFunc(rows, byAmount), "lowest"
	}
	return fmt.Sprintf("The %s %s is %s, in this line: %s", end, name, found.at(column), found.text)
}

// mostVaried is a log's one column of measurements, or -1. Those of codes have few values, and those of ids rise.
func (s sheet) mostVaried() int {
	const leastValues = 20
	var found []int
	for column := 0; len(s.rows) > 0 && column < len(s.rows[0].fields); column++ {
		_, err := strconv.ParseFloat(bare(s.rows[0].at(column)), 64)
		rises := slices.IsSortedFunc(s.rows, func(a, b row) int { return cmp.Compare(a.amount(column), b.amount(column)) })
		if err == nil && !rises && len(groups(s.rows, column, -1)) >= leastValues {
			found = append(found, column)
		}
	}
	if len(found) != 1 {
		return -1
	}
	return found[0]
}

func bare(field string) string { return strings.TrimSuffix(field, "ms") }
