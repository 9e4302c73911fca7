// Package gitsource keeps a checkout of a git repository of skills.
package gitsource

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
)

// ErrDiverged means that the new commit does not descend from the one last synced.
var ErrDiverged = errors.New("history has diverged")

// Checkout is a folder that follows one ref of a repository.
type Checkout struct{ Dir, URL, Ref string }

// Advance fetches the ref, and moves the checkout to it by applying the difference
// from cursor, so that only changed files are touched. It returns the new cursor.
func (c Checkout) Advance(ctx context.Context, cursor string) (string, error) {
	commit, err := c.fetch(ctx)
	if err != nil {
		return "", err
	}
	if cursor != "" && cursor != commit {
		if _, err := c.git(ctx, "merge-base", "--is-ancestor", cursor, commit); err != nil {
			return "", errors.Join(ctx.Err(), fmt.Errorf("%w: %.12s does not descend from %.12s, which was synced last", ErrDiverged, commit, cursor))
		}
	}
	_, err = c.git(ctx, "checkout", "--quiet", "--force", "--detach", commit)
	return commit, err
}

func (c Checkout) fetch(ctx context.Context) (string, error) {
	if err := os.MkdirAll(c.Dir, 0o700); err != nil {
		return "", err
	}
	if _, err := c.git(ctx, "init", "--quiet"); err != nil {
		return "", err
	}
	if strings.HasPrefix(c.Ref, "-") || strings.ContainsAny(c.Ref, ":*+ ") {
		return "", fmt.Errorf("%q is not a branch, tag or commit", c.Ref)
	}
	refspec, revision := cmp.Or(c.Ref, "HEAD"), "FETCH_HEAD"
	if regexp.MustCompile(`^[0-9a-f]{7,64}$`).MatchString(c.Ref) {
		// A tag such as 20240101 looks like a commit.
		named, err := c.git(ctx, "ls-remote", "--", c.URL, "refs/heads/"+c.Ref, "refs/tags/"+c.Ref)
		if err != nil {
			return "", err
		}
		// Few servers hand out a commit by its id.
		if named == "" {
			refspec, revision = "+refs/heads/*:refs/remotes/origin/*", c.Ref
		}
	}
	if _, err := c.git(ctx, "fetch", "--quiet", "--no-tags", "--", c.URL, refspec); err != nil {
		return "", err
	}
	commit, err := c.git(ctx, "rev-parse", "--verify", revision+"^{commit}")
	if err != nil {
		return "", fmt.Errorf("%s is not a branch, a tag or a commit on a branch: %w", c.Ref, err)
	}
	return commit, nil
}

func (c Checkout) git(ctx context.Context, args ...string) (string, error) {
	settings := []string{"-c", "core.hooksPath=" + os.DevNull, "-c", "core.autocrlf=false", "-c", "protocol.ext.allow=never", "-c", "gc.autoDetach=false"}
	command := exec.CommandContext(ctx, "git", append(settings, args...)...)
	command.Dir = c.Dir
	// Inside a git hook these name the user's own repository.
	command.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"}, name)
	})
	var problem bytes.Buffer
	command.Stderr = &problem
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %s (%w)", args[0], strings.Join(strings.Fields(problem.String()), " "), err)
	}
	return strings.TrimSpace(string(output)), nil
}
