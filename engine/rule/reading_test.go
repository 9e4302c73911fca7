package rule

import (
	"strings"
	"testing"
)

// The lines in this file are parsed, and never run.

func expectLines(t *testing.T, want Decision, requires []string, lines ...string) {
	t.Helper()
	for _, require := range requires {
		for _, line := range lines {
			if got, why := judgeLine(t, require, line); got != want {
				t.Errorf("%q under %s: %v, %s", line, require, got, why)
			}
		}
	}
}

// neverRun holds the ways to forbid a subcommand. The first ones say where it stands, and the last two do not.
func neverRun(program, subcommand string) []string {
	spell := strings.NewReplacer("git", program, "push", subcommand)
	rules := []string{
		`!args.command.startsWith("git push")`, `!args.command.contains("git push")`, `!args.command.matches("^git\\s+(push|send)\\b")`,
		`!commands.exists(c, c.text.startsWith("git push"))`, `commands.all(c, c.name != "git" || size(c.args) == 0 || c.args[0] != "push")`,
		`!commands.exists(c, c.name == "git" && "push" in c.args)`, `!args.command.matches("git.*push")`,
	}
	for i := range rules {
		rules[i] = spell.Replace(rules[i])
	}
	return rules
}

func TestAWordThatIsNotKnownYetHidesNothing(t *testing.T) {
	for program, subcommand := range map[string]string{"git": "push", "npm": "publish"} {
		for _, line := range []string{
			"git $(echo pu)", "c=pu; git $c", `git "$c" origin`, "git `cat f`", "git pu$x", `git "p${x}h"`, `git "$@"`, "git pu*", "git p?*h",
			"cat f | xargs git", "cat f | xargs -I F git F", `find . -exec git {} \;`, `sh -c 'git "$1"' _ x`, `f() { env git $1; }; f x`,
		} {
			expectLines(t, Deny, neverRun(program, subcommand), strings.ReplaceAll(line, "git", program))
		}
	}
	expectLines(t, Deny, []string{`!args.command.contains("push")`, `!commands.exists(c, "push" in c.args)`}, "git $c")
	expectLines(t, Deny, []string{`!args.command.startsWith("npm run deploy ")`, `args.command != "npm run deploy"`}, "npm $all")
	expectLines(t, Deny, []string{`!args.command.startsWith("npm run deploy")`}, `npm "$a" "$b"`, "npm $none run deploy")
	expectLines(t, Deny, []string{`!commands.exists(c, c.name == "git" && "push" in c.args && "--force" in c.args)`}, `git push -v "$f"`, `git push "--for$x"`, "git push origin$x")
	expectLines(t, Deny, []string{`commands.all(c, c.name != "rm" || c.args.all(a, a.startsWith("tmp/")))`}, "rm tmp/$x")
}

func TestGitsOwnOptionsHideNoSubcommand(t *testing.T) {
	expectLines(t, Deny, neverRun("git", "push"), "git -C . push", "git --no-pager -c a=b push", `git --no-pager "$c"`, "git -C $d status", `git -C "$d" push`)
	expectLines(t, Allow, []string{`args.command.startsWith("git --no-pager ")`}, "git --no-pager log")
}

func TestOrdinaryExpansionsPass(t *testing.T) {
	rules := neverRun("git", "push")
	expectLines(t, Allow, rules,
		"echo $HOME", "ls $HOME/*", `git commit -m "$(cat msg)"`, `git commit -am "$m" -q`, `git tag --message="$m" v1`, "git", "git --version", "git status > out 2>&1",
		`cp "$a" $b $c && cd "$(dirname "$f")"`, "go test $(go list ./...)", "export PATH=$PATH:bin", `make > "$log"`, "git add *.go", "ls | xargs wc -l", `[ -f "$f" ]`,
	)
	expectLines(t, Allow, rules[:5], `git add "$f"`, "git diff $(git merge-base main HEAD)", "git log $base..HEAD", "ls | xargs git add", `git -C "$d" status`, `git diff > "$out"`)
	expectLines(t, Allow, []string{`!args.command.contains("push")`, `!commands.exists(c, "push" in c.args)`}, "echo $HOME", `git commit -m "$(cat msg)"`)
	expectLines(t, Allow, []string{`args.command.startsWith("go ")`, `commands.all(c, c.name in ["go", "ls"])`}, "go test $(go list ./...) $a $b > out")
}

func TestARefusalNamesTheWordInDoubt(t *testing.T) {
	for line, want := range map[string]string{
		`npm "$c"`:                         `$c is only known when it runs, and could be "publish". Write it out plainly.`,
		"npm" + strings.Repeat(" $a", 40):  "too many words of npm",
		strings.Repeat("npm i $a $b;", 99): "too many of its words",
	} {
		subject := Subject{Tool: "shell", Args: map[string]any{"command": line}}
		if got, why := newRule(t, neverRun("npm", "publish")[0], Ask).Judge(subject, Facts{}); got != Ask || !strings.Contains(why, want) {
			t.Errorf("%.40q: %v, %s", line, got, why)
		}
	}
}

func TestRulesSeeRedirections(t *testing.T) {
	noWrite, noRead := `!commands.exists(c, "secret" in c.writes)`, `!commands.exists(c, "secret" in c.reads)`
	neither := []string{`!commands.exists(c, "secret" in c.args)`, `!args.command.contains("secret")`}
	expectLines(t, Deny, append(neither, noWrite),
		"echo x > secret", `echo x >> ./sec"ret"`, "ls 2> secret", "ls &> secret", "ls >| secret", "ls >& secret", "> secret", "A=1 > secret", "exec 3<> secret",
		"{ ls; } > secret", "[[ a ]] > secret", "sh -c 'ls > secret'", "cat <<E > secret\nx\nE", "echo x > $f", `echo x > "sec$x"`, "echo x > sec*",
	)
	expectLines(t, Deny, append(neither, noRead), "cat < secret", "while read l; do ls; done < secret", "echo $(< secret)", `cat < "$f"`)
	expectLines(t, Allow, append(neither, noWrite, noRead), "echo $HOME > out", "ls 2>&1 >/dev/null", "cat <<E\nx\nE")
	expectLines(t, Allow, []string{noWrite}, "cat < secret", "cat secret $x", `ls > "$TMPDIR/out"`)

	onlyLooks := []string{`commands.all(c, c.name in ["ls", "grep"] && c.writes == [])`}
	expectLines(t, Allow, onlyLooks, "ls 2>/dev/null | grep a >&2", "grep a < f")
	expectLines(t, Deny, onlyLooks, "ls > f", "(ls) > f")
}
