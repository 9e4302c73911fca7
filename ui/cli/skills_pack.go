package cli

import (
	"context"

	"github.com/spf13/cobra"

	"cinch/skills"
)

func (a *app) packCommand() *cobra.Command {
	var out string
	command := a.leaf("pack PATH", "Write a skill as NAME/VERSION.zip, the same bytes every time", cobra.ExactArgs(1), func(_ context.Context, args []string) error {
		packed, err := skills.Pack(args[0], out)
		if err != nil {
			return err
		}
		if a.settings.JSON {
			return a.sayJSON(packed)
		}
		a.say("%s", packed.Path)
		return nil
	})
	command.Flags().StringVarP(&out, "out", "o", ".", "the `folder` to write NAME/VERSION.zip in")
	return command
}
