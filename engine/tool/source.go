package tool

import "context"

// Separator comes between a server's name and that of its tool.
const Separator = "__"

// Source has tools of other programs, which may come late or go away.
type Source interface {
	// Wait gives those that are starting a short while. Later calls return at once.
	Wait(ctx context.Context)
	// Tools returns those that are known by now, and what the user should be told of the others.
	Tools() (tools []Tool, notices []string)
}
