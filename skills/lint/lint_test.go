package lint_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"cinch/engine/tool/builtin"
	"cinch/skills"
	"cinch/skills/lint"
	"cinch/store"
)

const (
	description = "description: Brew tea. Use when asked for a cup.\n"
	brief       = "metadata:\n  brief: Brew tea\n"
	// head takes six lines, so a body starts on line 7.
	head = "---\nname: tea\n" + description + brief + "---\n"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func emptyLibrary(t *testing.T) *skills.Library {
	db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "cinch.db"))
	check(t, err)
	t.Cleanup(func() { check(t, db.Close()) })
	return skills.New(skills.Config{Catalog: db})
}

// write makes the skill tea from its SKILL.md and pairs of path and content, and returns its folder.
func write(t *testing.T, main string, others ...string) string {
	folder := filepath.Join(t.TempDir(), "tea")
	for pair := range slices.Chunk(append(others, "SKILL.md", main), 2) {
		check(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, pair[0])), 0o755))
		check(t, os.WriteFile(filepath.Join(folder, pair[0]), []byte(pair[1]), 0o640))
	}
	return folder
}

func run(t *testing.T, path string, options lint.Options) lint.Report {
	options.BodyBytes, options.Progress = 3000, func(int, int) {}
	options.CheckManifest = func(m skills.Manifest) error {
		_, err := builtin.ParseManifest(m)
		return err
	}
	report, err := lint.Run(t.Context(), []string{path}, options)
	check(t, err)
	return report
}

func summary(findings []lint.Finding) string {
	var parts []string
	for _, f := range findings {
		parts = append(parts, strings.TrimPrefix(fmt.Sprintf("%s:%d %s %s", filepath.Base(f.File), f.Line, f.Severity, f.Rule), "SKILL.md:"))
	}
	return strings.Join(parts, ", ")
}

func TestFindings(t *testing.T) {
	library := emptyLibrary(t)
	for _, c := range []struct {
		name, main, want string
		others           []string
	}{
		{name: "clean", main: head + "Boil.\n"},
		{name: "empty", main: "", want: "1 error load"},
		{name: "other name", main: strings.Replace(head, "name: tea", "name: chai", 1), want: "2 error name"},
		{name: "no description", main: "---\nname: tea\n" + brief + "---\nBoil.", want: "1 error description"},
		{name: "no brief", main: "---\nname: tea\n" + description + "---\n", want: "3 warning brief"},
		{name: "long brief", main: strings.Replace(head, "brief: ", "brief: "+strings.Repeat("very ", 30), 1), want: "5 warning brief"},
		{name: "comment in a description", main: strings.Replace(head, "a cup.", "cup #1 or #2.", 1), want: "3 warning cut-description"},
		{name: "hash in quotes", main: strings.Replace(head, description, `description: "Use when asked for cup #1" # ours`+"\n", 1)},
		{name: "fault deep in a mapping", main: strings.Replace(head, brief, "brief: Tea\nmetadata:\n  a: b\n  tags: [@c]\n", 1), want: "7 error frontmatter"},
		{name: "metadata as text", main: strings.Replace(head, brief, "brief: Tea\nmetadata: ours\n", 1), want: "5 warning metadata"},
		{name: "no occasion", main: strings.Replace(head, " Use when asked for a cup.", "", 1), want: "3 warning when-to-use"},
		{name: "occasion in Chinese", main: strings.Replace(head, "Use when asked for a cup.", "用于泡茶。", 1)},
		{name: "past the window", main: head + strings.Repeat(strings.Repeat("x", 99)+"\n", 40), want: "37 warning body-size"},
		{name: "past the advice", main: head + strings.Repeat("x\n", 501), want: "7 warning body-size"},
		{name: "dead links", main: head + "See [a](a.md#top),\n![b](img/b.png) and\n[c][c].\n\n[c]: C.md\n", others: []string{"c.md", ""}, want: "7 error dead-link, 8 error dead-link, 9 error dead-link"},
		{name: "live links", main: head + "[a](my%20notes.md#top) [b](https://example.com/b.md) [c](#c) [d](url) [e]({baseDir}/docs/) `[f](f.md)`\n```\n[g](g.md)\n```\n", others: []string{"my notes.md", "", "docs/x.txt", ""}},
		{name: "link in a reference", main: head, others: []string{"references/a.md", "[b](b.md) [b](references/b.md)\n[c](c.md)", "references/b.md", ""}, want: "a.md:2 error dead-link"},
		{name: "missing scripts", main: head + "Run `python scripts/a.py`.\nsh \"${CLAUDE_SKILL_DIR}/b.sh\"\nRead references/c.md.\nAgain scripts/a.py\n", want: "7 error missing-script, 8 error missing-script, 9 warning missing-file"},
		{name: "present scripts", main: head + "$SKILL_DIR/scripts/a.py, ./scripts/a.py. scripts/<name>.py scripts/*.sh app/scripts/b.sh https://example.com/scripts/c.sh", others: []string{"scripts/a.py", ""}},
		{name: "the project's script", main: head + "Run scripts/build.sh", others: []string{"../.git/HEAD", "", "../scripts/build.sh", ""}},
		{name: "bad harness", main: head, others: []string{"harness.yaml", "version: 1\nrulez: []\n"}, want: "harness.yaml:2 error harness"},
		{name: "harness without its script", main: head, others: []string{"harness.yaml", "# scripts/old.py\ntools:\n  - name: brew\n    description: Brew.\n    run: [python3, scripts/brew.py]\n"}, want: "harness.yaml:5 error missing-script"},
		{name: "hidden", main: head + "a\u200Bb\nhi\U000E0041\n", others: []string{"scripts/a.py", "\n# \u202E\n"}, want: "7 error hidden-unicode, 8 error hidden-unicode, a.py:2 error hidden-unicode"},
		{name: "emoji and scripts that join", main: head + "👩\u200D💻 ❤\uFE0F\u200D🔥 1\uFE0F\u20E3 می\u200Cخواهم שלום\u200F 🏴\U000E0067\U000E0062\U000E0073\U000E0063\U000E0074\U000E007F"},
		{name: "bytes smuggled after an emoji", main: head + "😀\U000E0101\U000E0102", want: "7 error hidden-unicode"},
	} {
		t.Run(c.name, func(t *testing.T) {
			for _, main := range []string{c.main, "\uFEFF" + strings.ReplaceAll(c.main, "\n", "\r\n")} {
				report := run(t, write(t, main, c.others...), lint.Options{Library: library})
				if got := summary(report.Findings); got != c.want {
					t.Errorf("got %q, want %q: %+v", got, c.want, report.Findings)
				}
				if slices.ContainsFunc(report.Findings, func(f lint.Finding) bool { return f.Fix == "" }) {
					t.Errorf("a finding has no fix: %+v", report.Findings)
				}
			}
		})
	}
}

func TestAdviceDoesNotLeadToAnotherFault(t *testing.T) {
	library := emptyLibrary(t)
	for line, want := range map[string]string{
		"name: Fine Green Tea":               "write name: tea",
		"name:tea":                           "put a plain space after the colon",
		"name: tea\nrequires: {bins: [git]}": "move it to harness.yaml",
		"name: tea\nargument-hint: kind":     "some agents read it only at the top",
	} {
		findings := run(t, write(t, strings.Replace(head, "name: tea", line, 1)), lint.Options{Library: library}).Findings
		if len(findings) != 1 || !strings.HasPrefix(findings[0].Fix, want) {
			t.Errorf("%q: got %+v, want %q", line, findings, want)
		}
	}
}

func TestStrictTakesTheReferenceValidatorsView(t *testing.T) {
	library := emptyLibrary(t)
	with := func(line string) string { return strings.Replace(head, brief, brief+line+"\n", 1) }
	for _, c := range []struct{ main, usual, strict string }{
		{with("version: 1"), "6 warning unknown-key", "6 error unknown-key"},
		{with("domain: drinks"), "", "6 error unknown-key"},
		{with("  tags: [a, b]"), "6 warning metadata", "6 warning metadata, 6 error reference"},
		{with("  a:\n    b: c\n  b:\n    - c"), "6 warning metadata, 8 warning metadata", "6 warning metadata, 8 warning metadata"},
		{with(`license: "a --- b"`), "", "6 error reference"},
		{with("license:\tMIT"), "", "6 error reference"},
		{with("compatibility: >\n  " + strings.Repeat("x", 500)), "", "6 error reference"},
		{"---\n{name: tea, description: Use when thirsty, metadata: {brief: Tea}}\n---\n", "", "2 error reference"},
		{with("license: &x MIT"), "", "6 error reference"},
		{with("license: see [a] & b"), "", ""},
		{with("license: |\n  [a]\n  * b"), "", ""},
		{with("compatibility:\n  - git"), "", "6 error reference"},
		{"\uFEFF" + head, "", "1 error reference"},
		{head + "[a](a.md)", "7 error dead-link", "7 warning dead-link"},
	} {
		folder := write(t, c.main)
		usual, strict := run(t, folder, lint.Options{Library: library}), run(t, folder, lint.Options{Library: library, Strict: true})
		if summary(usual.Findings) != c.usual || summary(strict.Findings) != c.strict {
			t.Errorf("%q: got %q and %q, want %q and %q", c.main, summary(usual.Findings), summary(strict.Findings), c.usual, c.strict)
		}
	}
}

func TestFixChangesOnlyWhatItMends(t *testing.T) {
	library := emptyLibrary(t)
	const rest = description + brief + "---\nBoil.  \n\n\tPour."
	for _, c := range []struct{ name, before, after string }{
		{"colon", "---\nname: tea\ndescription: Use when: \"tea\"\n  is wanted\n\n" + brief + "---\n", "---\nname: tea\ndescription: \"Use when: \\\"tea\\\" is wanted\"\n\n" + brief + "---\n"},
		{"blank lines and key case", "\n\n---\nName: tea # ours\n" + rest, "---\nname: tea # ours\n" + rest},
		{"no name", "\n---\n" + rest, "---\nname: tea\n" + rest},
		{"name in capitals", "---\nname: Tea\n" + rest, "---\nname: tea\n" + rest},
		{"tabs", strings.Replace(head, "  brief", "\tbrief", 1), head},
		{"hidden", head + "Bo\u200Bil\U000E0041 👩\u200D💻\n", head + "Boil 👩\u200D💻\n"},
		{"flow list", "---\nname: tea\nallowed-tools: [Read, \"Bash\"]\n" + rest, "---\nname: tea\nallowed-tools:\n  - Read\n  - \"Bash\"\n" + rest},
		{name: "comma inside an item", before: "---\nname: tea\nallowed-tools: [\"a, b\"]\n" + rest},
		{name: "another name", before: "---\nname: chai\n" + rest},
		{name: "a key twice", before: "---\nname: tea\nName: chai\n" + rest},
		{name: "broken mapping", before: "---\nname: tea\n" + description + "metadata:\n  brief: a: b\n---\n"},
		{name: "escaped fence", before: head + "```\n\u200B```\n```\n"},
		{name: "not UTF-8", before: "---\nName: tea\n" + rest + "\xe9"},
	} {
		t.Run(c.name, func(t *testing.T) {
			for _, saved := range []func(string) string{strings.Clone, func(s string) string { return "\uFEFF" + strings.ReplaceAll(s, "\n", "\r\n") }} {
				folder, want := write(t, saved(c.before)), saved(c.before)
				if c.after != "" {
					want = saved(c.after)
				}
				promised := slices.DeleteFunc(run(t, folder, lint.Options{Library: library, Strict: true}).Findings, func(f lint.Finding) bool { return !f.Fixable })
				report := run(t, folder, lint.Options{Library: library, Strict: true, Fix: true})
				got, err := os.ReadFile(filepath.Join(folder, "SKILL.md"))
				if check(t, err); string(got) != want {
					t.Errorf("got %q, want %q", got, want)
				}
				if !slices.Equal(promised, report.Fixed) || len(promised) > 0 != (c.after != "") || slices.ContainsFunc(report.Findings, func(f lint.Finding) bool { return f.Fixable }) {
					t.Errorf("promised %q, fixed %q, and left %+v", summary(promised), summary(report.Fixed), report.Findings)
				}
			}
		})
	}
}

func TestNearDuplicatesAreOfOtherSkills(t *testing.T) {
	renamed := func(name string) string { return strings.Replace(head, "name: tea", "name: "+name, 1) }
	folder := write(t, head,
		"../chai/SKILL.md", strings.Replace(renamed("chai"), "Brew tea.", "Brewing hot teas.", 1),
		"../soup/SKILL.md", strings.Replace(renamed("soup"), "Brew tea.", "Cook soup.", 1),
		"../copy/soup/SKILL.md", strings.Replace(renamed("soup"), "Brew tea.", "Cook soup.", 1))
	var got []string
	for _, f := range run(t, filepath.Dir(folder), lint.Options{Library: emptyLibrary(t)}).Findings {
		got = append(got, filepath.Base(f.Skill)+" "+f.Rule)
	}
	if want := []string{"chai near-duplicate", "tea near-duplicate"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
