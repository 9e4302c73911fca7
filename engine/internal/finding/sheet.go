// Package finding works out what a request turns on, and a small model cannot see or count: tallies of a table or a log,
// the settings that a file lacks, and the names that nothing uses. Each is empty unless the wording leaves no doubt.
package finding

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// sheet is a table or a log, cut into fields. A log has no header.
type sheet struct {
	header []string
	rows   []row
}

type row struct {
	text   string
	fields []string
}

func (r row) at(column int) string {
	if column >= len(r.fields) {
		return ""
	}
	return r.fields[column]
}

func readSheet(file, text string) (s sheet) {
	text = strings.TrimPrefix(text, "\uFEFF")
	if separator, isTable := map[string]rune{".csv": ',', ".tsv": '\t'}[strings.ToLower(path.Ext(file))]; isTable {
		reader := csv.NewReader(strings.NewReader(text))
		reader.Comma, reader.TrimLeadingSpace = separator, separator == ','
		// What is no proper table gets no tally.
		records, _ := reader.ReadAll()
		for i, record := range records {
			if i == 0 {
				s.header = record
			} else {
				s.rows = append(s.rows, row{strings.Join(record, ","), record})
			}
		}
		return s
	}
	for line := range strings.Lines(text) {
		fields := strings.Fields(line)
		for i, field := range fields {
			fields[i] = strings.Trim(field[strings.LastIndex(field, "=")+1:], `[]():,"'`)
		}
		if len(fields) > 0 {
			s.rows = append(s.rows, row{strings.TrimSpace(line), fields})
		}
	}
	return s
}

// filter is a value that the request names, and the column that has it most often.
type filter struct {
	value  string
	column int
}

var (
	word       = regexp.MustCompile(`[\w/@][\w./@:-]*\w`)
	digitsOnly = regexp.MustCompile(`^[\d.:T/Z+-]+$`)
	grammar    = strings.Fields(`the and for from with that this into what which file line lines have has had were was are all one how many much there them those
		these request requests get got did does tell put most last first total log times out any its not new per who when also then you can now job user`)
)

// filters finds the request's words among the fields. A word may be a plural, and in a table a value may be several words.
func (s sheet) filters(request string) (found []filter) {
	said, lower := map[string]bool{}, strings.ToLower(request)
	for _, w := range word.FindAllString(request, -1) {
		if l := strings.ToLower(w); len(w) > 2 && !slices.Contains(grammar, l) || w == strings.ToUpper(w) {
			said[l], said[strings.TrimSuffix(l, "s")] = true, true
		}
	}
	counts := map[filter]int{}
	for _, r := range s.rows {
		for i, field := range r.fields {
			l := strings.ToLower(field)
			if said[l] || s.header != nil && strings.ContainsAny(l, " _") && len(l) > 4 && strings.Contains(lower, strings.ReplaceAll(l, "_", " ")) {
				counts[filter{field, i}]++
			}
		}
	}
	for _, f := range slices.SortedFunc(maps.Keys(counts), func(a, b filter) int {
		return cmp.Or(counts[b]-counts[a], a.column-b.column, strings.Compare(a.value, b.value))
	}) {
		if counts[f] < len(s.rows) && !slices.ContainsFunc(found, func(other filter) bool { return strings.EqualFold(other.value, f.value) }) {
			found = append(found, f)
		}
	}
	return found
}

// matching are the rows that pass all filters. In a log only a number keeps to its column, since it may also be a size or a time.
func (s sheet) matching(filters []filter) []row {
	return slices.DeleteFunc(slices.Clone(s.rows), func(r row) bool {
		return slices.ContainsFunc(filters, func(f filter) bool {
			if s.header != nil || digitsOnly.MatchString(f.value) {
				return !strings.EqualFold(r.at(f.column), f.value)
			}
			return !slices.Contains(r.fields, f.value)
		})
	})
}

// columns lists the columns of numbers, or else of words, whose name fits.
func (s sheet) columns(numeric bool, fits func(name string) bool) (found []int) {
	for i, name := range s.header {
		hasWords := slices.ContainsFunc(s.rows, func(r row) bool {
			_, err := strconv.ParseFloat(r.at(i), 64)
			return err != nil && r.at(i) != ""
		})
		if name = strings.ToLower(strings.TrimSpace(name)); hasWords != numeric && name != "" && fits(name) {
			found = append(found, i)
		}
	}
	return found
}

// group is the rows that share a value.
type group struct {
	value string
	size  float64
}

// groups adds up a measure, or with -1 counts rows, by the values of a column. The largest comes first.
func groups(rows []row, column, measure int) (all []group) {
	sizes := map[string]float64{}
	for _, r := range rows {
		sizes[r.at(column)] += r.amount(measure)
	}
	for value, size := range sizes {
		all = append(all, group{value, size})
	}
	slices.SortFunc(all, func(a, b group) int { return cmp.Or(cmp.Compare(b.size, a.size), strings.Compare(a.value, b.value)) })
	return all
}

func (r row) amount(measure int) float64 {
	if measure < 0 {
		return 1
	}
	// An empty field counts as nothing.
	amount, _ := strconv.ParseFloat(bare(r.at(measure)), 64)
	return amount
}

// measured are the rows that have an amount.
func measured(rows []row, measure int) []row {
	return slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return r.at(measure) == "" })
}

// Rows says how many rows a table has. A small model counts the header too.
func Rows(file, text string) string {
	if s := readSheet(file, text); s.header != nil {
		return fmt.Sprintf("%s has %d rows below its header.", file, len(s.rows))
	}
	return ""
}
