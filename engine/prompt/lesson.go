package prompt

import (
	"slices"

	"cinch/engine/event"
	"cinch/engine/model"
	"cinch/engine/model/dialect"
)

// lesson is a demonstration of one kind of skill, right before the first request that loads one. A small model takes after
// what it saw last, and shown a script being run, it makes one up for a skill that has none.
type lesson struct {
	kind dialect.Outcome
	// before is the index of that request's message.
	before int
}

// introduce follows the skill that a request starts with.
func (c *Conversation) introduce(skill event.Skill) {
	kind := dialect.Loaded
	switch {
	case skill.HasManifest || c.course.shortSkill != "":
		kind = dialect.Stepwise
	case skill.HasScripts:
		kind = dialect.Scripted
	}
	isNew := !slices.ContainsFunc(c.lessons, func(l lesson) bool { return l.kind == kind })
	// A manifest's tools are called in a way of their own.
	if isNew && !skill.HasManifest && c.open && !c.course.joined && c.owed == 0 && c.newest().Role == model.User {
		c.lessons = append(slices.Clip(c.lessons), lesson{kind, len(c.messages) - 1})
	}
	// The frame may still be held to the last task's tools.
	c.add(dialect.Named(c.frame.Dialect).Cue(kind))
}

// taught is the messages with the lessons among them, for a model that is shown demonstrations.
func (c *Conversation) taught() []model.Message {
	if len(c.frame.Examples) == 0 {
		return c.messages
	}
	messages := c.messages
	for _, l := range slices.Backward(c.lessons) {
		messages = slices.Concat(messages[:l.before], turns(dialect.Lesson(l.kind)), messages[l.before:])
	}
	return messages
}

// demonstrations end with a whole task, since a small model takes most after what it saw last.
func (c *Conversation) demonstrations() []model.Message {
	const lastTask = 2
	examples := c.frame.Examples
	if c.frame.Setting != "" {
		examples = slices.Insert(slices.Clone(examples), max(len(examples)-lastTask, 0), event.Example{User: c.frame.Setting, Assistant: "Noted."})
	}
	return turns(examples)
}

func turns(examples []event.Example) (messages []model.Message) {
	for _, example := range examples {
		messages = append(messages,
			model.Message{Role: model.User, Content: example.User}, model.Message{Role: model.Assistant, Content: example.Assistant})
	}
	return messages
}
