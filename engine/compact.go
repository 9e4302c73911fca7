package engine

import (
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/prompt"
)

// compaction folds the older messages away when the request nears its limit, or has overflowed. Each one costs
// the server its cache, so it comes late and frees much. It returns nothing if it would free too little.
func (s *Session) compaction(overflowed bool) []event.Body {
	conversation, window := &s.state.conversation, s.state.frame.Window
	before, limit := conversation.Tokens(), prompt.CompactionLimit(window)
	if !s.aids(aidCompaction) || !overflowed && before < limit {
		return nil
	}
	pressed := overflowed || before > window-prompt.OutputCap(window)
	for _, room := range []int{limit / 4, 0} {
		keep := conversation.Newest(room)
		if room == 0 && !pressed {
			break
		}
		compaction := event.Compaction{Keep: keep, Before: before}
		compaction.Text = prompt.Digest(s.ledger(), s.state.diary.before(conversation.OldestKept(keep)), s.skillTexts(keep, limit), limit)
		compacted := *conversation
		compacted.Apply(compaction)
		compaction.After = compacted.Tokens()
		fits := compaction.After < limit || room == 0
		if fits && (compaction.After < before*3/4 || pressed && compaction.After < before*19/20) {
			return []event.Body{compaction}
		}
	}
	return nil
}

// ledger is what the model must know however long the session gets.
func (s *Session) ledger() prompt.Ledger {
	task := &s.state.task
	ledger := s.state.diary.standing
	ledger.Goal, ledger.Notes = task.request, slices.Concat(ledger.Notes, task.notes)
	for i, part := range task.agenda.parts {
		if task.agenda.complete(i) || i < task.agenda.current() {
			ledger.Done = append(ledger.Done, part.Text)
		} else if len(task.agenda.parts) > 1 {
			ledger.Pending = append(ledger.Pending, part.Text)
		}
	}
	for _, step := range task.flow {
		if step.Status == event.StepDone {
			ledger.Done = append(ledger.Done, step.Tool)
		} else if step.Status != event.StepSkipped {
			ledger.Pending = append(ledger.Pending, step.Tool)
		}
	}
	for _, t := range task.agenda.touches {
		if t.path != "" && !slices.Contains(ledger.Changed, t.path) {
			ledger.Changed = append(ledger.Changed, t.path)
		}
	}
	return ledger
}

// skillTexts keeps the task's own skills whole. Those of earlier tasks become pointers once skills fill a third of the limit.
func (s *Session) skillTexts(keep, limit int) (texts []string) {
	used := 0
	for _, skill := range slices.Backward(s.state.loaded) {
		text := s.state.skillViews[skill.Name]
		if slices.Contains(texts, text) || s.state.conversation.Keeps(keep, text) {
			continue
		}
		if used += prompt.TokensIn(text); used > limit/3 && !slices.Contains(s.state.task.bound, skill.Name) {
			text = prompt.SkillPointer(skill.Name)
		}
		texts = append(texts, strings.TrimSpace(text))
	}
	slices.Reverse(texts)
	return texts
}
