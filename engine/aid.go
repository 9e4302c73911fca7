package engine

import (
	"fmt"
	"slices"
	"strings"
)

// An aid is one way in which the harness helps a small model. Each can be turned off, to measure what it is worth.
const (
	aidGrounding  = "grounding"
	aidSelection  = "selection"
	aidPlanning   = "planning"
	aidExamples   = "examples"
	aidFindings   = "findings"
	aidScripts    = "scripts"
	aidRecovery   = "recovery"
	aidRescue     = "rescue"
	aidRepair     = "repair"
	aidConstraint = "constraint"
	aidLeniency   = "leniency"
	aidTips       = "tips"
	aidChecklist  = "checklist"
	aidReview     = "review"
	aidCompaction = "compaction"
)

// AllAids in Config.Without leaves a plain loop: native calls, errors fed back, and the menu.
const AllAids = "all"

// CheckAids fails for a name that Config.Without does not take.
func CheckAids(names []string) error {
	known := []string{aidGrounding, aidSelection, aidPlanning, aidExamples, aidFindings, aidScripts, aidRecovery, aidRescue, aidRepair, aidConstraint, aidLeniency, aidTips, aidChecklist, aidReview, aidCompaction, AllAids}
	for _, name := range names {
		if !slices.Contains(known, strings.ToLower(name)) {
			return fmt.Errorf("there is no aid %q; name one of %s", name, strings.Join(known, ", "))
		}
	}
	return nil
}

func (s *Session) aids(aid string) bool {
	return !slices.ContainsFunc(s.config.Without, func(name string) bool { return strings.EqualFold(name, aid) || strings.EqualFold(name, AllAids) })
}
