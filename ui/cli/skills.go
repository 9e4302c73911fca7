package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"cinch/skills"
)

func (a *app) skillsCommand() *cobra.Command {
	return group("skills", "Manage and search the skill library",
		a.withLibrary("list", "List the skills", cobra.NoArgs, a.listSkills),
		a.withLibrary("show NAME", "Show a skill, where it came from and what it shadows", cobra.ExactArgs(1), a.showSkill),
		a.actionCommand(skills.Enable, "Make skills searchable and loadable"),
		a.actionCommand(skills.Disable, "Turn skills off"),
		a.actionCommand(skills.Pin, "Keep skills on the model's menu"),
		a.actionCommand(skills.Unpin, "Leave skills to search"),
		a.actionCommand(skills.Archive, "Put skills away"),
		a.actionCommand(skills.Unarchive, "Bring skills back as they were"),
		a.withLibrary("brief NAME [TEXT]", "Override a skill's brief; with no text, go back to the author's", cobra.MinimumNArgs(1), a.setBrief),
		a.addCommand(), a.removeCommand(), a.syncCommand(),
		a.withLibrary("sources", "List the sources; the earlier wins a name", cobra.NoArgs, a.listSources),
		a.searchCommand(), a.benchCommand(), a.shadowCommand(), a.packCommand(), a.prepareCommand(), a.approveCommand(),
		a.newCommand(), a.lintCommand(), a.testCommand(),
	)
}

func (a *app) withLibrary(use, short string, args cobra.PositionalArgs, run func(context.Context, *skills.Library, []string) error) *cobra.Command {
	return a.leaf(use, short, args, func(ctx context.Context, args []string) error {
		library, err := a.library(ctx)
		if err != nil {
			return err
		}
		return run(ctx, library, args)
	})
}

func (a *app) actionCommand(action skills.Action, short string) *cobra.Command {
	return a.withLibrary(string(action)+" NAME...", short, cobra.MinimumNArgs(1), func(ctx context.Context, library *skills.Library, names []string) error {
		if err := library.Do(ctx, action, names); err != nil {
			return err
		}
		return a.sayNow(ctx, library, names)
	})
}

func (a *app) setBrief(ctx context.Context, library *skills.Library, args []string) error {
	if err := library.SetBrief(ctx, args[0], strings.Join(args[1:], " ")); err != nil {
		return err
	}
	return a.sayNow(ctx, library, args[:1])
}

// sayNow shows skills as a change left them.
func (a *app) sayNow(ctx context.Context, library *skills.Library, names []string) error {
	var changed []skills.Skill
	for _, name := range names {
		named, err := library.Named(ctx, name)
		if err != nil {
			return err
		}
		changed = append(changed, named[0])
	}
	return a.saySkills(library, changed)
}
