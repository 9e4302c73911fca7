package engine

import (
	"fmt"
	"slices"
	"strings"
)

// An aid is one way in which the harness helps a small model. Each can be turned off, to measure what it is worth.
const (
	aidGrounding      = "grounding"
	aidSelection      = "selection"
	aidDemonstrations = "demonstrations"
	aidEffects        = "effects"
	aidRescue         = "rescue"
	aidRepair         = "repair"
	aidLeniency       = "leniency"
	aidCompaction     = "compaction"
)

// AllAids in Config.Without leaves a plain loop: calls, their results, and the menu.
const AllAids = "all"

// CheckAids fails for a name that Config.Without does not take.
func CheckAids(names []string) error {
	known := []string{aidGrounding, aidSelection, aidDemonstrations, aidEffects, aidRescue, aidRepair, aidLeniency, aidCompaction, AllAids}
	for _, name := range names {
		if !slices.Contains(known, strings.ToLower(name)) {
			return fmt.Errorf("there is no aid %q; name one of %s", name, strings.Join(known, ", "))
		}
	}
	return nil
}

func (c Config) aids(aid string) bool {
	return !slices.ContainsFunc(c.Without, func(name string) bool { return strings.EqualFold(name, aid) || strings.EqualFold(name, AllAids) })
}
