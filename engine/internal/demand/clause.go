// Package demand reads an English request for what it asks to be done, and an answer for what it says was done.
// It speaks only where the wording leaves no doubt: of any other text it makes one part that wants nothing.
package demand

import (
	"regexp"
	"slices"
	"strings"
)

// Act is the kind of work that a clause asks for.
type Act int

const (
	Unknown Act = iota
	Look
	Tell
	Ask
	Compute
	Work
	Create
	Folder
	Append
	Edit
	Mend
	Copy
	Move
	Delete
)

func (a Act) changes() bool { return a >= Create }

var verbs = func() map[string]Act {
	acts := map[string]Act{}
	for act, words := range map[Act]string{
		Look:    "read open look find search locate get take see",
		Tell:    "tell show say explain report list print describe answer reply give display what what's which who where when why",
		Compute: "count tally concat sum total calculate compute average sort join merge concatenate combine extract filter reverse dedupe deduplicate",
		Work:    "run execute check validate verify test build triage review summarise summarize analyse analyze commit compare convert translate install",
		Create:  "create write save make put store generate export output record dump touch",
		Append:  "append add",
		Edit:    "set change replace edit insert prepend increase decrease bump enable disable swap switch flip raise lower uncomment",
		Mend:    "fix update correct repair refactor",
		Copy:    "copy duplicate clone backup",
		Move:    "move rename relocate",
		Delete:  "delete remove erase drop trash",
	} {
		for word := range strings.FieldsSeq(words) {
			acts[word] = act
		}
	}
	return acts
}()

var (
	quotation = regexp.MustCompile("\"[^\"\n]*\"|“[^”\n]*”|`[^`\n]*`|\\B'[^'\n]*'\\B")
	// A strong joint sets one thing after another. A weak one may also join two halves of one thing.
	strongJoint = regexp.MustCompile(`(?i)[.!?;:]?\s*\n\s*(?:(?:\d+[.)]|[-*])\s+)?|[.!?;]\s+|,?\s+(?:and\s+)?(?:then|after that|afterwards|finally),?\s+`)
	weakJoint   = regexp.MustCompile(`(?i),\s+(?:and\s+)?|\s+and\s+`)
	preamble    = regexp.MustCompile(`(?i)^(?:(?:\d+[.)]|[-*]|please|(?:can|could|would) you|(?:i|we)(?: want| need|['’]d like| would like)(?: you)? to|go ahead and|let['’]s|just|kindly|hey|hi|pls|now|first|next|then|also|and|finally|lastly|after that|afterwards|actually|ok|okay|no|on second thoughts?|(?:in|inside|from|using) \S+),?\s+)*`)
	tallies     = regexp.MustCompile(`^(?:tell me |what(?:['’]s| is) )?(?:how many|the (?:total|sum|average|number of))\b`)
	upgrade     = regexp.MustCompile(`^move (?:\S+ ){1,3}to [a-z]+ v?\d[\d.]*(?:$|[, ])`)
	folderWord  = regexp.MustCompile(`(?i)^\w+ (?:an? |the )?(?:new |empty )*(?:sub)?(?:folder|directory)\b`)
)

// clause is the span of a request from one verb to the next.
type clause struct {
	from, to int
	act      Act
	// strong is set when a strong joint comes before it.
	strong bool
}

// unquoted blanks what is between quotation marks, and keeps every offset.
func unquoted(text string) string {
	return quotation.ReplaceAllStringFunc(text, func(quoted string) string { return `"` + strings.Repeat("_", len(quoted)-2) + `"` })
}

func actOf(text string) Act {
	text = strings.ToLower(text[len(preamble.FindString(text)):])
	verb, rest, _ := strings.Cut(text, " ")
	switch act := verbs[verb]; {
	case strings.HasPrefix(text, "ask me "):
		return Ask
	case strings.HasPrefix(text, "get rid of "):
		return Delete
	case strings.HasPrefix(text, "make a copy ") || strings.HasPrefix(text, "make a backup "):
		return Copy
	case strings.HasPrefix(text, "add up ") || strings.HasPrefix(text, "work out ") || (act == Unknown || act == Tell) && tallies.MatchString(text):
		return Compute
	case upgrade.MatchString(text):
		return Edit
	case strings.HasPrefix(text, "back up "):
		return Copy
	case strings.HasPrefix(text, "make sure "), rest == "":
		return Unknown
	case act == Create && folderWord.MatchString(text):
		return Folder
	default:
		return act
	}
}

func clauses(request string) []clause {
	masked := unquoted(request)
	var found []clause
	for _, sentence := range spans(masked, strongJoint) {
		start := sentence[0]
		for i, span := range spans(masked[start:sentence[1]], weakJoint) {
			// Its start is judged with all that follows, since a preamble can hold a comma.
			act, inPreamble := actOf(masked[start+span[0]:sentence[1]]), span[0] <= len(preamble.FindString(masked[start:]))
			if i == 0 || act != Unknown && !inPreamble {
				found = append(found, clause{from: start + span[0], act: act, strong: i == 0})
			}
			found[len(found)-1].to = start + span[1]
		}
	}
	return found
}

// spans are the stretches between joints.
func spans(text string, joint *regexp.Regexp) (between [][2]int) {
	from := 0
	for _, at := range append(joint.FindAllStringIndex(text, -1), []int{len(text), len(text)}) {
		if at[0] > from {
			between = append(between, [2]int{from, at[0]})
		}
		from = at[1]
	}
	return between
}

// Acts lists the kinds of work that a text asks for, each once.
func Acts(text string) (acts []Act) {
	for _, c := range clauses(text[:min(len(text), maxBytes)]) {
		if c.act != Unknown && !slices.Contains(acts, c.act) {
			acts = append(acts, c.act)
		}
	}
	return acts
}

// Writes reports whether a request evidently wants some text written or changed. A rename may be of a word.
func Writes(request string) bool {
	return slices.ContainsFunc(Acts(request), func(act Act) bool { return act.changes() && act <= Mend || act == Move })
}

// Changes reports whether a request evidently wants something changed.
func Changes(request string) bool { return slices.ContainsFunc(Acts(request), Act.changes) }

// OnlyAsks reports whether a request evidently wants words, and no work.
func OnlyAsks(request string) bool {
	acts := Acts(request)
	return len(acts) > 0 && slices.Max(acts) <= Tell
}

var question = regexp.MustCompile(`(?i)^[^.!?\n]*\b(?:what|which|who|when|where|how many|how much)\b(?:[^.!?\n]|\.\S)*\?$`)

// Inquires reports whether a request is one question of fact.
func Inquires(request string) bool {
	return question.MatchString(request) && !Changes(request) && !strings.Contains(strings.ToLower(request), "what about")
}

// AmendsFile reports whether a request evidently wants a change in a file that it names.
func AmendsFile(request string) bool {
	return !Hedged(request) && slices.ContainsFunc(Chores(request, func(string) bool { return false }), func(c Chore) bool {
		return c.Act >= Append && slices.ContainsFunc(c.Missing, IsFileName)
	})
}
