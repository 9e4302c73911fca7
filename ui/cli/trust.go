package cli

import "github.com/spf13/cobra"

func (a *app) trustCommand() *cobra.Command {
	var revoke bool
	command := &cobra.Command{
		Use:   "trust",
		Short: "Use this folder's own settings and tools from now on",
		Args:  cobra.NoArgs,
		// It loads no settings, so that trust in a broken file can still be taken back.
		RunE: func(command *cobra.Command, _ []string) error {
			here, err := currentFolder()
			if err != nil {
				return err
			}
			if err := a.openDatabase(command.Context()); err != nil {
				return err
			}
			if err := a.db.SetTrusted(command.Context(), here, !revoke); err != nil {
				return err
			}
			if !revoke {
				a.tell("%s is trusted.", here)
				return nil
			}
			if err := a.db.Keeper(here, "").RevokeGrants(command.Context()); err != nil {
				return err
			}
			a.tell("%s is no longer trusted, and the sandbox grants it nothing.", here)
			return nil
		},
	}
	command.Flags().BoolVar(&revoke, "revoke", false, "stop trusting it, and take back what the sandbox was told to allow here")
	return command
}
