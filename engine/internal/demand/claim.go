package demand

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

const (
	changed = `(?:created|wrote|written|updated|changed|deleted|removed|renamed|moved|saved|added|appended|replaced|edited|fixed|copied|modified|set|discarded|reverted|restored|converted|merged|archived|enabled|disabled|inserted|corrected)`
	adverbs = `(?:(?:successfully|now|just|also|already) )*`
	subject = "[\"'`*]*([\\w./-]+)[\"'`*]*"
)

var (
	ownDeed     = regexp.MustCompile(`(?i)\bI(?:['’]ve| have)? ` + adverbs + changed + `\b(?: (?:the |a |new |file |to |named |called )*` + subject + `)?`)
	passiveDeed = regexp.MustCompile(`(?i)` + subject + `(?: file)? (?:(?:has|have) ` + adverbs + `been|was|were|is now|are now) ` + adverbs + changed + `\b`)
	bareDeed    = regexp.MustCompile(`(?i)^(?:done[.,!] )?` + adverbs + changed + ` (?:the |file )*` + subject)
	admission   = regexp.MustCompile(`(?i)\b(?:cannot|can['’]t|could not|couldn['’]t|unable|failed|no such|not found|(?:does|do|did|was|is|has|have)(?: not|n['’]t)|there is no|already|nothing|sorry)\b`)
	sentenceEnd = regexp.MustCompile(`[.!?]\s+|\n`)
	fenced      = regexp.MustCompile("(?s)```.*?(?:```|$)")
)

// Claim is a sentence that says that something was changed. Path is the file, if it names one as changed.
type Claim struct {
	Path string
	// OnDisk is set when it speaks of a file or folder at all.
	OnDisk bool
}

// Claims finds where an answer says that the request led to a change. Where none was asked
// for, only the first person counts: a summary of someone's changes reads the same otherwise.
func Claims(request, answer string) (claims []Claim) {
	deeds := []*regexp.Regexp{ownDeed}
	if Changes(request) && !aboutChanges.MatchString(request) {
		deeds = append(deeds, passiveDeed, bareDeed)
	}
	for _, sentence := range sentenceEnd.Split(fenced.ReplaceAllString(answer, ""), -1) {
		for _, deed := range deeds {
			match := deed.FindStringSubmatch(sentence)
			if match == nil || Admits(sentence) {
				continue
			}
			claim := Claim{OnDisk: onDisk.MatchString(sentence) || slices.ContainsFunc(word.FindAllString(strings.NewReplacer("`", " ", `"`, " ").Replace(sentence), -1), func(w string) bool {
				return IsFileName(strings.TrimRight(w, "."))
			})}
			if name := path.Clean(strings.TrimRight(match[1], ".")); IsFileName(name) && !mayBeSource(sentence, name) {
				claim.Path = name
			}
			claims = append(claims, claim)
		}
	}
	return claims
}

var (
	asksToRun = regexp.MustCompile(`(?i)^(?:run|execute|build|test)\b`)
	outcome   = regexp.MustCompile("(?i)\\bI (?:ran|have run|executed) (?:the command )?`([^`\\n]+ [^`\\n]+)`|`([^`\\n]+ [^`\\n]+)` (?:(?:was|has been) (?:run|executed)|ran|passed|succeeded|failed)\\b")
)

// Runs lists the commands whose outcome an answer reports, where the request was to run something.
func Runs(request, answer string) (commands []string) {
	if !asksToRun.MatchString(request[len(preamble.FindString(request)):]) {
		return nil
	}
	for _, match := range outcome.FindAllStringSubmatch(answer, -1) {
		commands = append(commands, match[1]+match[2])
	}
	return commands
}

// mayBeSource is true of codes.txt in "the last line of codes.txt was saved", and in "codes.txt was copied".
func mayBeSource(sentence, name string) bool {
	return regexp.MustCompile(`(?i)\bcopied\b|\b(?:of|from|in) (?:the )?(?:file )?\W*` + regexp.QuoteMeta(name)).MatchString(sentence)
}

var aboutChanges = regexp.MustCompile(`(?i)\b(?:commit message|release notes|changelog|summary|description|diff)\b`)

var deed = regexp.MustCompile(`(?i)\b(?:(?:has|have)(?: \w+)? been|I(?:['’]ve| have)?|is now|are now) ` + adverbs + `(?:\w+ed|written|made|set|done|put|run)\b|\b(?:was|were) ` + adverbs + changed + `\b|^(?:done|` + changed + `)\b`)

// Modest is an answer without the sentences that report work as done. It reports whether there were none.
func Modest(answer string) (string, bool) {
	sentences := sentenceEnd.Split(answer, -1)
	all := len(sentences)
	if sentences = slices.DeleteFunc(sentences, deed.MatchString); len(sentences) == all {
		return answer, true
	}
	return strings.TrimSpace(strings.Join(sentences, "\n")), false
}

// Admits reports whether an answer owns up to something that was not done, or did not need doing.
func Admits(answer string) bool { return admission.MatchString(answer) }

// Amends reports whether a request corrects the one before it, as "make it 5" does.
func Amends(request string) bool {
	return len(request) < 80 && Changes(request) && backReference.MatchString(request)
}

var backReference = regexp.MustCompile(`(?i)\b(?:it|that|them|instead|back|too|again)\b`)

var standing = regexp.MustCompile(`(?i)\b(?:never|always|must|only|don['’]t|do not|should not|shouldn['’]t|avoid|without|except|prefer|remember|constraint|rule|important|from now on|make sure|at most|at least|no more than)\b|^(?:use|keep|leave|no|all|every|(?:answer|reply|respond|write) in|call me|my name)\b`)

// Constraints are the sentences of a message that bind later work too.
func Constraints(message string) (found []string) {
	for _, sentence := range sentenceEnd.Split(fenced.ReplaceAllString(message, ""), -1) {
		if sentence = strings.TrimSpace(sentence); standing.MatchString(sentence) {
			found = append(found, sentence)
		}
	}
	return found
}
