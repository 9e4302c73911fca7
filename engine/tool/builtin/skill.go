package builtin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/form"
	"cinch/engine/internal/workspace"
	"cinch/engine/tool"
	"cinch/skills"
)

const searchHits = 5

type skillArgs struct{ Mode, Query string }

type skillHits struct {
	Skills []event.Candidate `json:"skills"`
	Notice string            `json:"notice,omitempty"`
}

type selected struct {
	Skills []skills.Loaded `json:"skills"`
	// Errors holds a line for each name that could not be loaded while another could.
	Errors []string `json:"errors,omitempty"`
}

func (c Config) skillSearch(ctx context.Context, request tool.Request, args skillArgs) (tool.Plan, error) {
	if args.Mode == "select" {
		return c.selectSkills(ctx, request, args.Query)
	}
	return tool.Plan{Run: func(ctx context.Context, _ tool.Run) (tool.Outcome, error) {
		return SearchSkills(ctx, c.Shelf.Library, args.Query)
	}}, nil
}

// SearchSkills is skill_search in the mode search.
func SearchSkills(ctx context.Context, library *skills.Library, query string) (tool.Outcome, error) {
	results, err := library.Search(ctx, skills.Query{Text: query, Limit: searchHits})
	if err != nil {
		return tool.Outcome{}, err
	}
	hits := skillHits{Candidates(results.Hits), results.Notice}
	var lines []string
	for _, hit := range hits.Skills {
		lines = append(lines, hit.Name+": "+hit.Brief)
	}
	switch {
	case len(lines) == 0:
		lines = append(lines, "No skill fits. Go on without one.")
	case results.Verdict.IsDoubtful():
		lines = append(lines, "[None is a close match. Load one with mode select only if it fits; else go on without.]")
	default:
		lines = append(lines, "[To load one, call skill_search with mode select and its name.]")
	}
	if results.Notice != "" {
		lines = append(lines, "["+results.Notice+"]")
	}
	outcome := tool.Outcome{Data: hits, View: strings.Join(lines, "\n"), Summary: count(len(hits.Skills), "skill")}
	outcome.Hits = hits.Skills
	return outcome, nil
}

// SkillNames reads the query of the mode select.
func SkillNames(query string) (names []string) {
	for name := range strings.SplitSeq(query, ",") {
		if name = strings.Trim(name, " \t\n/\"'`"); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// Candidates converts search hits for the journal.
func Candidates(hits []skills.Hit) []event.Candidate {
	candidates := make([]event.Candidate, len(hits))
	for i, hit := range hits {
		candidates[i] = event.Candidate{Name: hit.Name, Brief: hit.Brief, Score: hit.Score}
	}
	return candidates
}

// loading is the skills that one call selects.
type loading struct {
	Config
	request    tool.Request
	selections []*skills.Selection
	failures   []error
	// toApprove has a line for each tool and install, and unapproved the snapshots whose tools those are.
	toApprove, unapproved []string
	installs, guesses     bool
}

func (c Config) selectSkills(ctx context.Context, request tool.Request, query string) (tool.Plan, error) {
	caller := skills.Model
	// The harness brings in an edit of a loaded skill, also of one that only the user could load.
	if request.Origin == event.ByUser || request.Origin == event.ByHarness && loadedHash(request, query) != "" {
		caller = skills.User
	}
	l, owners := &loading{Config: c, request: request}, request.History.Tools()
	for _, name := range SkillNames(query) {
		if err := l.add(ctx, name, caller, owners); err != nil {
			l.failures = append(l.failures, skillError(err))
		}
	}
	if len(l.selections) == 0 {
		return tool.Plan{}, cmp.Or(errors.Join(l.failures...), tool.Errorf(tool.BadArgs, "Give a skill's exact name as query."))
	}
	plan := tool.Plan{Run: l.run}
	if l.installs {
		plan.Notices = []string{c.Sandbox.Weakness()}
	}
	if len(l.toApprove) > 0 {
		plan.Approval = &tool.Approval{
			Title: approvalTitle(l.selections, len(l.unapproved) > 0, l.installs), Detail: strings.Join(l.toApprove, "\n"), Syntax: "sh",
			Optional: true, Personal: l.guesses,
		}
		if c.unguarded() {
			plan.Approval.Title, plan.Approval.Personal = plan.Approval.Title+" "+noSandbox, true
		}
	}
	return plan, nil
}

func (l *loading) add(ctx context.Context, name string, caller skills.Caller, owners map[string]string) error {
	selection, err := l.Shelf.Select(ctx, name, caller)
	if err != nil || slices.ContainsFunc(l.selections, func(s *skills.Selection) bool { return s.Skill.ID == selection.Skill.ID }) {
		return err
	}
	tools, err := l.checkManifest(ctx, l.request, selection, owners)
	if err != nil {
		return err
	}
	if tools != "" {
		l.toApprove, l.unapproved = append(l.toApprove, tools), append(l.unapproved, selection.Skill.Hash)
	}
	installs := selection.Installs()
	// Under --yes nobody is there to judge a guessed name. The skill's text then says what it lacks.
	if inferred := selection.Inferred(); len(inferred) > 0 && !l.request.Unattended && loadedHash(l.request, selection.Skill.Name) == "" {
		installs, l.guesses = slices.Concat(installs, []string{InferredHeading}, inferred), true
	}
	l.selections, l.toApprove, l.installs = append(l.selections, selection), append(l.toApprove, installs...), l.installs || len(installs) > 0
	return nil
}

// InferredHeading goes before the packages that a skill does not declare.
const InferredHeading = "# The skill does not declare these. Their names are taken from its imports and its text, so check them:"

func (l *loading) run(ctx context.Context, run tool.Run) (tool.Outcome, error) {
	if run.Refused {
		outcome := l.outcome(ctx, l.unapproved)
		if reason := run.Answer.Text(form.ReasonField); reason != "" {
			outcome.View += "\nThe user said no to setting it up: " + reason
		}
		return outcome, nil
	}
	// --yes approves for this session alone.
	byPerson := run.Answer.Yes(form.ApproveField)
	for _, hash := range l.unapproved {
		if byPerson {
			if err := l.Keeper.ApproveTools(ctx, hash); err != nil {
				return tool.Outcome{}, err
			}
		}
	}
	installer := Installer(l.Sandbox, slices.Concat(l.Private, l.Secrets), run.Output)
	for _, selection := range l.selections {
		if selection.Install(ctx, installer); byPerson && l.guesses {
			selection.InstallInferred(ctx, installer)
		}
	}
	return l.outcome(ctx, nil), ctx.Err()
}

func approvalTitle(selections []*skills.Selection, tools, installs bool) string {
	var names []string
	for _, selection := range selections {
		names = append(names, selection.Skill.Name)
	}
	skill := "the skill " + strings.Join(names, ", ")
	switch {
	case tools && installs:
		return "Turn on the tools of " + skill + ", and download and install its packages?"
	case tools:
		return "Turn on the tools of " + skill + "?"
	}
	return "Download and install packages for " + skill + "?"
}

// outcome leaves off the tools of the snapshots in refused.
func (l *loading) outcome(ctx context.Context, refused []string) tool.Outcome {
	request := l.request
	var speed float64
	var outcome tool.Outcome
	var data selected
	var parts []skillPart
	var names []string
	const mostFiles = 3
	files := workspace.Named(l.Workspace, request.Goal, mostFiles)
	for _, selection := range l.selections {
		loaded := selection.Load(request.Arguments, files...)
		part := skillPart{skill: &loaded}
		// A body that was filled in for this request is news, even if the skill is loaded.
		if loadedHash(request, loaded.Name) == loaded.Hash && request.Arguments == "" && loaded.Body == selection.Load("").Body {
			part = skillPart{note: strings.TrimSpace(fmt.Sprintf("The skill %s is loaded already. Follow its instructions above.\n%s", loaded.Name, loaded.Problem()))}
		}
		if len(part.whole()) > shortSkill {
			speed = request.Speed(ctx)
		}
		off := slices.Contains(refused, loaded.Hash)
		if off {
			part.note += "\nThe user did not approve this skill's tools, so they are off."
		}
		data.Skills, parts, names = append(data.Skills, loaded), append(parts, part), append(names, loaded.Name)
		_, hasManifest := selection.Manifest()
		outcome.Loaded = append(outcome.Loaded, event.Skill{
			Name: loaded.Name, Hash: loaded.Hash, ToolsOff: off, HasScripts: len(loaded.Scripts()) > 0, HasManifest: hasManifest,
		})
		if loaded.MaterializeError != "" {
			names[len(names)-1] += " (" + loaded.Problem() + ")"
		}
	}
	for _, failure := range l.failures {
		data.Errors, parts = append(data.Errors, failure.Error()), append(parts, skillPart{note: failure.Error()})
	}
	outcome.View, outcome.Full = fitSkills(request, parts, speed, func(texts []string) []float64 { return l.Shelf.Likeness(ctx, request.Goal, texts) })
	outcome.Data, outcome.Summary = data, "loaded "+strings.Join(names, ", ")
	return outcome
}

func skillError(err error) error {
	var missing *skills.NotFoundError
	var closed *skills.ClosedError
	switch {
	case errors.As(err, &missing):
		return tool.Errorf(tool.NotFound, "%v. Use an exact name, or skill_search with mode search.", missing)
	case errors.As(err, &closed):
		return tool.Errorf(tool.Forbidden, "%v. Go on without it.", closed)
	}
	return err
}

func snapshots(request tool.Request) []skills.Snapshot {
	var loaded []skills.Snapshot
	for _, skill := range request.History.Loaded() {
		loaded = append(loaded, skills.Snapshot{Name: skill.Name, Hash: skill.Hash})
	}
	return loaded
}

func loadedHash(request tool.Request, name string) string {
	for _, skill := range request.History.Loaded() {
		if skill.Name == name {
			return skill.Hash
		}
	}
	return ""
}
