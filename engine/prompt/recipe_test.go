package prompt

import (
	"slices"
	"strings"
	"testing"

	"cinch/engine/internal/demand"
)

func TestRecipes(t *testing.T) {
	exists := func(path string) bool {
		return slices.Contains([]string{"a.txt", "b.txt", "t.csv", "docs", "-x.txt"}, path)
	}
	for request, want := range map[string]string{
		`Rename a.txt to c.txt.`:                              "mv a.txt c.txt",
		`Move a.txt and b.txt into the old folder.`:           "mkdir -p old && mv a.txt b.txt old/",
		`Make a copy of a.txt called c.txt.`:                  "cp -r a.txt c.txt",
		`Get rid of -x.txt.`:                                  "rm ./-x.txt",
		`Delete the docs folder.`:                             "rm -r docs",
		`Delete the title in a.txt.`:                          "edit_file on a.txt",
		`Remove a.txt from git.`:                              "",
		`How many lines of a.txt contain "$(x); y"?`:          `grep -c '$(x); y' a.txt`,
		`Count the words in a.txt.`:                           "wc -w < a.txt",
		`Copy the first 3 lines of a.txt into c.txt.`:         "head -n 3 a.txt > c.txt",
		`Sort a.txt in reverse into c.txt.`:                   "sort -r a.txt > c.txt",
		`Merge a.txt and b.txt into c.txt.`:                   "cat a.txt b.txt > c.txt",
		`What is the average price in t.csv?`:                 "awk -F, 'NR>1 {s+=$2; n++} END {print s/n}' t.csv",
		`Sum the price in t.csv where the city is Oslo.`:      "awk -F, 'NR>1 && CONDITION {s+=$N; n++} END {print s}' t.csv (fill it in: $1 is city, $2 is price)",
		`Replace "colour" with "color" in all .md files.`:     `edit_file with path "**/*.md", old "colour", new "color" and all true`,
		`Append the line "x" to a.txt.`:                       `edit_file with path "a.txt", old "" and new "x"`,
		`Add "x" as the first line of a.txt.`:                 "edit_file on a.txt",
		`Ask me which file to delete.`:                        "ask_user with a question",
		`Create n.txt containing the total of two and three.`: "write_file for n.txt",
		`Explain a.txt.`:                                      "",
	} {
		got := Recipe(demand.Chores(request, exists)[0], func(string) string { return "city,price" })
		if strings.TrimPrefix(got, "shell with command: ") != want {
			t.Errorf("%s\n got %s\nwant %s", request, got, want)
		}
	}
}
