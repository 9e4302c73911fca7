package skills_test

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"cinch/skills"
)

func (r *rig) selected(name string, caller skills.Caller) (*skills.Shelf, *skills.Selection) {
	r.Helper()
	shelf := r.Shelf()
	r.Cleanup(func() { r.check(shelf.Close()) })
	return shelf, must(shelf.Select(r.Context(), name, caller))(r)
}

func TestAPluginsSkillReachesThePluginsFilesAndNoOthers(t *testing.T) {
	r := newRig(t)
	r.write("kit/.claude-plugin/plugin.json", "{}")
	r.write("kit/references/rates.md", "Rates.")
	r.write("kit/.env", "KEY=1")
	r.write("kit/unused.md", "Unused.")
	r.write("kit/skills/quote/SKILL.md", "---\nname: quote\ndescription: Quote.\n---\n"+
		"Read ${CLAUDE_PLUGIN_ROOT}/references/rates.md and ${CLAUDE_PLUGIN_ROOT}/.env, then run `sh scripts/sum.sh`.")
	r.write("kit/skills/quote/scripts/sum.sh", "echo 3")
	r.add("kit")
	_, selection := r.selected("kit:quote", skills.Model)
	r.has(selection.Load("").Body, "/skills/quote/.plugin/references/rates.md", "sh /skills/quote/scripts/sum.sh")
	_, files, err := r.Read(t.Context(), selection.Skill)
	r.check(err)
	r.equal(files, []string{".plugin/references/rates.md", "scripts/sum.sh"})
}

func TestAClaudeCommandIsASkillForTheUsersOwnCall(t *testing.T) {
	r := newRig(t)
	r.write("work/.claude/commands/review.md", "Review issue $0 for $1.")
	r.refresh()
	_, selection := r.selected("review", skills.User)
	r.equal(selection.Load("12 style").Body, "Review issue 12 for style.")
	_, err := r.Lookup(t.Context(), "review", skills.Model)
	r.has(err, "for the user's own call")
}

func TestAnInferredPackageIsOfferedAndNeverInstalledUnasked(t *testing.T) {
	r := newRig(t)
	r.skill("src/stamp", "Stamp pictures.")
	r.write("src/stamp/scripts/stamp.py", "import os, helper\nimport no_such_module\ntry:\n    import optional\nexcept ImportError:\n    pass\n")
	r.write("src/stamp/scripts/helper.py", "")
	r.add("src")
	_, selection := r.selected("stamp", skills.Model)
	r.equal(len(selection.Installs()), 0)
	if inferred := strings.Join(selection.Inferred(), "\n"); inferred != `pip install "no_such_module"` {
		t.Errorf("inferred %q", inferred)
	}
	selection.Install(t.Context(), func(context.Context, string, []string) error { t.Error("something was installed"); return nil })
	r.has(selection.Load("").MaterializeError, "it seems to need", "cinch skills require stamp")

	must(r.Require(selection.Skill, skills.Requires{Python: []string{"no-such-module"}}, false))(t)
	_, selection = r.selected("stamp", skills.Model)
	r.has(selection.Installs(), "no-such-module")
	r.equal(len(selection.Inferred()), 0)
}

func TestAScriptThatDoesNotStartIsNotReady(t *testing.T) {
	r := newRig(t)
	r.skill("src/stamp", "Stamp pictures.")
	r.write("src/stamp/scripts/stamp.py", "print 'old'\n")
	r.add("src")
	_, selection := r.selected("stamp", skills.Model)
	var said []byte
	selection.Try(t.Context(), func(ctx context.Context, _ string, argv []string) (err error) {
		said, err = exec.CommandContext(ctx, argv[0], argv[1:]...).CombinedOutput()
		return err
	})
	r.has(selection.Load("").MaterializeError+string(said), "its scripts do not start", "scripts/stamp.py:1")
}

func TestTheReferenceFileThatFitsTheRequestComesWithTheSkill(t *testing.T) {
	r := newRig(t)
	r.write("src/letters/SKILL.md", "---\nname: letters\ndescription: Write letters.\n---\n"+
		"- `examples/thanks.md` for letters of thanks\n- `examples/notice.md` for giving notice\n")
	r.write("src/letters/examples/thanks.md", "Be warm.")
	r.write("src/letters/examples/notice.md", "Be brief.")
	r.add("src")
	_, selection := r.selected("letters", skills.Model)
	for goal, want := range map[string]string{"Write a letter giving notice": "Be brief.\n</file>", "Write a letter": "</skill>"} {
		if text, _ := (skills.Excerpt{Goal: goal, Budget: 3000, Room: 9000}).Of(selection.Load("")); !strings.HasSuffix(text, want) {
			t.Errorf("for %q:\n%s", goal, text)
		}
	}
}

// translator knows a few words in two languages, and crowds all cosines above a floor, as many embedders do.
type translator struct {
	wordEmbedder
	floor float32
	words *strings.Replacer
}

func (e *translator) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	translated := make([]string, len(texts))
	for i, text := range texts {
		translated[i] = e.words.Replace(text)
	}
	vectors, err := e.wordEmbedder.Embed(ctx, translated)
	for i, vector := range vectors {
		vector[0] = e.floor * float32(len(strings.Fields(translated[i]))) / 2
	}
	return vectors, err
}

func TestMeaningAloneLoadsASkillOnlyThroughAnEmbedderThatCrossesLanguages(t *testing.T) {
	const request = "给陶器上釉"
	glaze := []string{request, "glaze pottery before firing", "数一下文件", "count those things now"}
	for _, c := range []struct {
		floor float32
		words []string
		loads bool
	}{
		{0.2, append(glaze, "火车中午出发。", "train leaves at noon"), true},
		{1.5, append(glaze, "火车中午出发。", "train leaves at noon"), true},
		{0.2, append(glaze, "火车中午出发。", "foreign text", "她喜欢吃苹果。", "foreign text"), false},
	} {
		r := newRig(t)
		r.skill("work/.agents/skills/glaze-pottery", "Glaze pottery before firing.")
		r.refresh()
		r.UseEmbedder(&translator{wordEmbedder{name: "any"}, c.floor, strings.NewReplacer(c.words...)})
		r.equal(r.found(request)[0], "glaze-pottery")
		r.equal(r.search(request).Verdict == skills.ClearWinner, c.loads)
		r.equal(r.search("数一下文件").Verdict, skills.NothingFits)
	}
}

func TestAnExcerptKeepsHowTheScriptsAreRun(t *testing.T) {
	body := "# Shop\nIt uses shop.py.\n"
	for i := range 30 {
		body += fmt.Sprintf("\n## Refunds %d\n%s\n", i, strings.Repeat("A refund goes to the card. ", 8))
	}
	skill := skills.Loaded{Name: "shop", Root: "/skills/shop", Files: []string{"scripts/shop.py"}, Body: body + "\n## Tools\nRun `shop.py VERB ID`.\n"}
	text, cut := skills.Excerpt{Goal: "refund my card", Budget: 3000, Room: 3000, LineAt: func(int) int { return 1 }}.Of(skill)
	if !cut || !strings.Contains(text, "shop.py VERB ID") {
		t.Errorf("cut is %t:\n%s", cut, text)
	}
}

func TestTheWorkspacesSkillGoesBeforeOneThatIsNotFarAhead(t *testing.T) {
	const request = "glaze the pottery before firing"
	for description, want := range map[string]string{"Glaze the pottery before firing.": "glaze", "Sell pottery.": "glaze-pottery"} {
		r := newRig(t)
		r.filler("src", 80)
		r.skill("src/glaze-pottery", "Glaze the pottery before firing.")
		r.skill("work/.agents/skills/glaze", description)
		r.refresh()
		r.add("src")
		r.equal(r.found(request)[0], want)
	}
}

func TestThePassageOfAReferenceThatAnswersTheRequestComesWithTheSkill(t *testing.T) {
	r := newRig(t)
	r.write("src/kiln/SKILL.md", "---\nname: kiln\ndescription: Fire pots.\n---\nSee `references/a.md` and `references/b.md`.\n")
	r.write("src/kiln/references/a.md", "# Safety\nWear gloves.\n")
	r.write("src/kiln/references/b.md", "# Tables\n\n## Stoneware\nGlaze firing at 1200.\n\n## Porcelain\nGlaze firing at 1300.\n")
	r.add("src")
	_, selection := r.selected("kiln", skills.Model)
	for goal, want := range map[string]string{
		"How hot is a glaze firing of porcelain?": "b.md\">\n## Porcelain\nGlaze firing at 1300.\n[This is a part of the file, from line 6.]\n</file>",
		"Buy some porcelain":                      "</skill>",
	} {
		if text, _ := (skills.Excerpt{Goal: goal, Budget: 3000, Room: 9000}).Of(selection.Load("")); !strings.HasSuffix(text, want) {
			t.Errorf("for %q:\n%s", goal, text)
		}
	}
}
