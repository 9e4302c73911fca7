package plan

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	cronLine     = regexp.MustCompile(`^\d{1,2}\s+\d{1,2}(\s+\*\s+\*\s+[\w*,-]+\s+)(\S.*\n?)$`)
	clockTime    = regexp.MustCompile(`(?i)(of |not |than )?\b(?:at|to) (\d{1,2})(?::(\d\d)(?: ?([ap])m)?| ?([ap])m)\b`)
	replacesTime = regexp.MustCompile(`(?i)\b(?:instead|rather|should|from|move|change|reschedule)\b`)
	otherWork    = regexp.MustCompile(`(?i)\b(?:add|append|new|another|also|too|and|twice|after|before|remove|delete|comment|week\w*|month\w*|(?:mon|tues|wednes|thurs|fri|satur|sun)days?)\b`)
)

// retimed moves the one job of a crontab that a request names to the one time of day that it gives. A small model mixes up the fields.
func retimed(text, change, request string) (string, bool) {
	times := slices.DeleteFunc(clockTime.FindAllStringSubmatch(request, -1), func(m []string) bool { return m[1] != "" })
	if len(times) != 1 || !replacesTime.MatchString(request) || otherWork.MatchString(request) || Strikes(change) {
		return "", false
	}
	// The crontab's own name is no job's.
	words := fileNamed.ReplaceAllStringFunc(request, func(name string) string {
		if strings.Contains(text, name) {
			return name
		}
		return ""
	})
	lines := slices.Collect(strings.Lines(text))
	at := only(lines, func(line string) bool {
		m := cronLine.FindStringSubmatch(line)
		return m != nil && slices.ContainsFunc(longWord.FindAllString(m[2], -1), func(word string) bool { return !number.MatchString(word) && whole(word).MatchString(words) })
	})
	if at < 0 {
		return "", false
	}
	hour, _ := strconv.Atoi(times[0][2])
	minute, _ := strconv.Atoi(times[0][3])
	switch strings.ToLower(times[0][4] + times[0][5]) {
	case "a":
		hour %= 12
	case "p":
		hour = hour%12 + 12
	}
	lines[at] = cronLine.ReplaceAllString(lines[at], strconv.Itoa(minute)+" "+strconv.Itoa(hour)+"$1$2")
	revised := strings.Join(lines, "")
	return revised, hour < 24 && minute < 60 && revised != text
}
