package skills_test

import (
	"context"
	"path/filepath"
	"testing"

	"cinch/skills"
	"cinch/store"
)

// onTrial returns a rig on a copy of r's database, with a folder on trial.
func (r *rig) onTrial(folder string, copyTo func(context.Context, string) (*store.DB, error), embedder skills.Embedder) *rig {
	trial := *r
	trial.db = must(copyTo(r.Context(), filepath.Join(r.TempDir(), "trial.db")))(r)
	r.Cleanup(func() { r.check(trial.db.Close()) })
	trial.config.Catalog, trial.config.Trial = trial.db, []string{r.path(folder)}
	trial.reopen()
	trial.UseEmbedder(embedder)
	return &trial
}

func explanations(results skills.Results) map[string]skills.Explanation {
	byName := map[string]skills.Explanation{}
	for _, hit := range results.Hits {
		byName[hit.Name] = hit.Explanation
	}
	return byName
}

func TestATrialRanksAsInstallingWouldAndLeavesNoTrace(t *testing.T) {
	r := newRig(t)
	r.filler("library", 150)
	r.skill("library/garage", "Repair a car engine.")
	r.skill("library/off", "Wash a car.")
	r.skill("draft/valet", "Wash and polish a car.")
	r.add("library")
	r.do(skills.Disable, "off")
	r.UseEmbedder(&wordEmbedder{name: "words"})
	r.check(r.Embed(t.Context(), func(int, int) {}))
	generation := must(r.db.Generation(t.Context()))(t)

	const query = "wash my automobile, topic3 and topic140"
	embedder := &wordEmbedder{name: "words"}
	trial := r.onTrial("draft", r.db.CopySearch, embedder)
	onTrial := explanations(trial.search(query))
	r.equal(embedder.texts, []string{"valet: Wash and polish a car.", query})
	r.equal(must(r.db.Generation(t.Context()))(t), generation)
	r.equal(r.found("polish"), []string(nil))
	if onTrial["valet"].Cosine == 0 || onTrial["filler-140"].Cosine == 0 {
		t.Errorf("the vector leg missed a skill: %v", onTrial)
	}

	r.add("draft")
	r.equal(onTrial, explanations(r.search(query)))
	// Now that it is installed too, it must not count twice.
	r.equal(onTrial, explanations(r.onTrial("draft", r.db.CopySearch, embedder).search(query)))
}

func TestACopyOfTheVectorsHasNoSkillsAndSparesEmbedding(t *testing.T) {
	r := newRig(t)
	r.skill("library/garage", "Repair a car engine.")
	r.skill("other/valet", "Wash a car.")
	r.add("library")
	r.add("other")
	r.UseEmbedder(&wordEmbedder{name: "words"})
	r.check(r.Embed(t.Context(), func(int, int) {}))

	r.config.NoStarters = true
	embedder := &wordEmbedder{name: "words"}
	trial := r.onTrial("library", r.db.CopyVectors, embedder)
	r.equal(must(trial.Names(t.Context(), skills.User))(t), []string{"garage"})
	r.equal(trial.found("automobile"), []string{"garage"})
	r.equal(embedder.texts, []string{"automobile"})
}
