package plan

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	cronLine  = regexp.MustCompile(`^\d{1,2}\s+\d{1,2}((?:\s+[\w*/,-]+){3}\s+)(\S.*\n?)$`)
	clockTime = regexp.MustCompile(`(?i)\b(from |of |not |than )?(?:at )?(\d{1,2})(?:[:.](\d\d)(?: ?([ap])m)?| ?([ap])m)\b`)
	newDays   = regexp.MustCompile(`(?i)\b(?:add|new|another|also|too|twice|week\w*|month\w*|(?:mon|tues|wednes|thurs|fri|satur|sun)days?)\b`)
)

// retimed moves the one job of a crontab that a request names to the one time of day that it gives. A small model mixes up the fields.
func retimed(text, request string) (string, bool) {
	times := slices.DeleteFunc(clockTime.FindAllStringSubmatch(request, -1), func(m []string) bool { return m[1] != "" })
	lines := slices.Collect(strings.Lines(text))
	at := only(lines, func(line string) bool {
		m := cronLine.FindStringSubmatch(line)
		return m != nil && slices.ContainsFunc(longWord.FindAllString(m[2], -1), func(word string) bool {
			return !number.MatchString(word) && whole(word).MatchString(fileNamed.ReplaceAllStringFunc(request, func(name string) string {
				if strings.Contains(line, name) {
					return name
				}
				return ""
			}))
		})
	})
	if len(times) != 1 || at < 0 || newDays.MatchString(request) {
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
	return strings.Join(lines, ""), hour < 24 && minute < 60
}
