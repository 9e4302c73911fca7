package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"cinch/skills/scaffold"
)

func (a *app) newCommand() *cobra.Command {
	return a.leaf("new PATH", "Start a skill, with tests that pass, in a new folder that gives it its name", cobra.ExactArgs(1), func(_ context.Context, args []string) error {
		skill, err := scaffold.Write(args[0])
		if err != nil {
			return err
		}
		if a.settings.JSON {
			return a.sayJSON(skill)
		}
		a.say("Wrote %s in %s.", strings.Join(skill.Files, ", "), skill.Path)
		a.say("Make them your own, and check them with `cinch skills lint`, `cinch skills test` and `cinch eval`, each given that folder.")
		return nil
	})
}
