package engine

import (
	"context"
	"slices"

	"cinch/engine/event"
	"cinch/engine/prompt"
	"cinch/skills"
)

// MenuEntries converts the library's menu for the journal and the screen.
func MenuEntries(menu skills.Menu) []event.MenuEntry {
	var entries []event.MenuEntry
	for _, skill := range menu.Skills {
		entries = append(entries, event.MenuEntry{Name: skill.Name, Domain: skill.Domain, Brief: skill.Brief})
	}
	return entries
}

func (s *Session) menu(ctx context.Context) ([]event.MenuEntry, error) {
	revision, err := s.config.Skills.Revision(ctx)
	if err != nil || revision == s.menuRevision {
		return s.latestMenu, err
	}
	menu, err := s.config.Skills.Menu(ctx)
	if err == nil {
		s.latestMenu, s.menuRevision = MenuEntries(menu), revision
	}
	return s.latestMenu, err
}

// libraryNews tells the model, by appending, what changed in the library since the prefix was fixed.
func (s *Session) libraryNews(ctx context.Context) ([]event.Body, error) {
	revision, err := s.config.Skills.Revision(ctx)
	if err != nil || revision == s.newsless {
		return nil, err
	}
	var news []event.Body
	for _, loaded := range s.state.loaded {
		if _, err := s.config.Skills.Lookup(ctx, loaded.Name, skills.User); skills.IsRefusal(err) {
			news = append(news, event.Unload{Skill: loaded.Name, Text: prompt.Unloaded(loaded.Name)})
		} else if err != nil {
			return nil, err
		}
	}
	menu, err := s.menu(ctx)
	if err != nil {
		return nil, err
	}
	if !slices.Equal(menu, s.state.menu) {
		news = append(news, event.Hint{Cause: event.SkillsChanged, Text: prompt.MenuChanged(s.state.menu, menu), Menu: menu})
	}
	if len(news) == 0 {
		s.newsless = revision
	}
	return news, nil
}

// editedSkills returns calls that load the new text of loaded skills, other than those
// about to be loaded anyway. It runs between tasks: a running task keeps its snapshot.
func (s *Session) editedSkills(ctx context.Context, named []event.Call) ([]event.Call, error) {
	var calls []event.Call
	for _, loaded := range s.state.loaded {
		current, err := s.config.Skills.Lookup(ctx, loaded.Name, skills.User)
		switch {
		case skills.IsRefusal(err) || slices.ContainsFunc(named, func(c event.Call) bool { return c.Subject() == loaded.Name }):
		case err != nil:
			return nil, err
		case current.Hash != loaded.Hash:
			reload := selectCall(loaded.Name, event.ByHarness)
			reload.Reloads = true
			calls = append(calls, reload)
		}
	}
	return calls, nil
}
