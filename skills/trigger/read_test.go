package trigger_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cinch/skills/trigger"
)

// find reads a repository with the skill tea and one more file, whose path is from the skill's folder.
func find(t *testing.T, file, content string) (string, error) {
	root := t.TempDir()
	for name, text := range map[string]string{"SKILL.md": "Brew.", file: content} {
		path := filepath.Join(root, "skills", "tea", name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	suites, err := trigger.Find(root)
	var cases []string
	for _, c := range suites[0].Cases {
		cases = append(cases, fmt.Sprint(c.Query, "=", c.ShouldTrigger))
	}
	return strings.Join(cases, " | "), err
}

const standard = `[{"query": "Tea, please", "should_trigger": true},` + "\n" + `{"query": "Café?", "should_trigger": false}]`

func TestEveryShapeGivesTheSameCases(t *testing.T) {
	for file, content := range map[string]string{
		"evals/trigger-evals.json": standard,
		"eval_queries.json":        standard,
		"anything.JSON":            `{"Queries": [{"Prompt": " Tea, please ", "shouldTrigger": "Yes"}, {"Prompt": "Café?", "shouldTrigger": 0}]}`,
		"tests/a.jsonl":            "{\"query\": \"Tea, please\", \"should_trigger\": true}\n\n{\"query\": \"Café?\", \"should_not_trigger\": true}\n",
		"evals/fixtures.json":      `{"queries": [{"q": "Tea, please", "expect": "trigger"}, {"q": "Café?", "expect": "no-trigger"}]}`,
		"evals/evals.json":         `{"evals": [{"prompt": "No label"}], "triggers": {"should_not_trigger": ["Café?"], "should_trigger": ["Tea, please"]}}`,
		"evals/t.yml":              "- query: Tea, please\n  should_trigger: yes\n- query: Café?\n  should_trigger: False\n",
		"evals/prompts.csv":        "id,should_trigger,prompt\n1,true,\"Tea, please\"\n\n,,\n2,false,Café?\n",
		"evals/sheet.csv":          "My tests\nQuery;Should Trigger\nTea, please;TRUE\nCafé?;FALSE\n",
		"evals/sheet.tsv":          "note\tquery\tshould_trigger\n\tTea, please\t1\n\tCafé?\t0\n",
		"../../tests/tea.json":     standard,
		"../../evals/tea/t.yaml":   "skill: tea\nshould_trigger_prompts:\n  - prompt: Tea, please\nshould_not_trigger_prompts:\n  - prompt: Café?\n",
	} {
		for _, saved := range []string{content, "\uFEFF\r\n" + strings.ReplaceAll(content, "\n", "\r\n")} {
			if got, err := find(t, file, saved); got != "Tea, please=true | Café?=false" || err != nil {
				t.Errorf("%s as %q: got %q, %v", file, saved, got, err)
			}
		}
	}
}

func TestOtherFilesAreNotTriggerFiles(t *testing.T) {
	for file, content := range map[string]string{
		"evals/cases.yaml":        "- query: a\n  should_trigger: true\n",
		"evals/evals.json":        `{"evals": [{"prompt": "a"}]}`,
		"evals/files/broken.json": `{"a": `,
		"evals/schema.json":       `{"properties": {"should_trigger": {"type": "boolean"}}}`,
		"assets/alerts.json":      standard,
		"../../tests/soup.json":   standard,
	} {
		if got, err := find(t, file, content); got != "" || err != nil {
			t.Errorf("%s: got %q, %v", file, got, err)
		}
	}
}

func TestAFaultNamesItsCause(t *testing.T) {
	const entry = `{"query": "a", "should_trigger": true},`
	for _, c := range []struct{ file, content, want string }{
		{"a.json", "[\n" + entry + "\n]", "a.json:3: this is not valid JSON"},
		{"a.jsonl", strings.Repeat(entry[:len(entry)-1]+"\n", 3) + "{oops}", "a.jsonl:4: this is not valid JSON"},
		{"a.yaml", "should_trigger:\n  - a\n b: c\n", "a.yaml:3: this is not valid YAML"},
		{"a.yaml", "should_trigger:\n  - Fix this: now\n", `no "query" that is text; its keys are "Fix this"`},
		{"a.csv", "should_trigger,query\ntrue,a, b\n", "a.csv:2: the row has more cells"},
		{"a.csv", "query,should_trigger\na,\n", `the query "a" has an empty label`},
		{"a.yaml", "- query: a\n  should_trigger:\n", `the query "a" has an empty label`},
		{"a.json", "[" + entry + " ]", "remove the comma"},
		{"a.json", "// ours\n" + standard, "JSON has no comments"},
		{"a.json", "```json\n" + standard, "remove the Markdown fence"},
		{"a.json", "[" + entry + `{"query": "b", "should_triger": true}]`, `the query "b" has no should_trigger`},
		{"a.json", "[" + entry + `{"qurey": "b", "should_trigger": true}]`, `no "query"`},
		{"a.json", "[" + entry + `{"qurey": "b", "should_trigger": "maybe"}]`, `no "query"`},
		{"a.json", `[{"query": "a", "should_trigger": "maybe"}]`, `has the label "maybe"`},
		{"a.json", `[{"query": " ", "should_trigger": true}]`, "query number 1 is empty"},
		{"a.json", "[" + entry + `{"query": "a", "should_trigger": false}]`, "opposite label"},
		{"a.json", strings.Replace(standard, "é", "\xe9", 1), "a.json:2: this is not UTF-8"},
		{"evals/trigger-evals.json", "[]", "has no queries"},
		{"a.json", "[" + strings.Repeat(entry, 2001) + "{}]", "limit of 2000 queries"},
		{"a.json", standard + strings.Repeat(" ", 1<<20), "limit of 1 MiB"},
	} {
		if _, err := find(t, c.file, c.content); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s %.60q: got %v, want %q", c.file, c.content, err, c.want)
		}
	}
}
