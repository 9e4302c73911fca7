package sandbox

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// RefusalKind is the sort of grant that would lift a refusal.
type RefusalKind string

// The kinds of refusal.
const (
	RefusedPath     RefusalKind = "path"
	RefusedLoopback RefusalKind = "loopback"
	RefusedNetwork  RefusalKind = "network"
	RefusedVariable RefusalKind = "variable"
)

// Refusal is something that the sandbox kept from a command.
type Refusal struct {
	Kind RefusalKind
	// Subject is a path, an address or a variable's name. It is empty if the
	// output names no address. A path is relative if the output gave it so.
	Subject string
	// Write says that a path needs Policy.Writable, not Policy.Readable.
	Write bool
}

// explainLimit is how much of the output's end is read.
const explainLimit = 32 << 10

// Explain recognises a sandbox refusal in a failed command's output. It is a
// guess from text that the command chose: show it to the user, and never
// grant on its word alone.
func Explain(p Policy, output string) (Refusal, bool) {
	output = output[max(0, len(output)-explainLimit):]
	for _, explain := range []func(Policy, string) (Refusal, bool){explainPath, explainNetwork, explainVariable} {
		if refusal, ok := explain(p, output); ok {
			return refusal, true
		}
	}
	return Refusal{}, false
}

func mentions(text string, phrases ...string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}

func explainPath(p Policy, output string) (Refusal, bool) {
	token := regexp.MustCompile(`['"‘]([^'"‘’]*/[^'"‘’]*)['"’]|([^\s'"‘’:,()]+)`)
	rules, err := newRules(p, privateFolders())
	if err != nil {
		return Refusal{}, false
	}
	for line := range strings.Lines(output) {
		readOnly := mentions(line, "read-only file system", "resource busy")
		denied := mentions(line, "permission denied", "operation not permitted")
		if !readOnly && !denied && !mentions(line, "no such file", "directory nonexistent") {
			continue
		}
		// The subject comes last; an earlier path is often the program's own.
		for _, match := range slices.Backward(token.FindAllStringSubmatch(line, -1)) {
			name := match[1] + match[2]
			path := name
			if !filepath.IsAbs(name) {
				named := readOnly && (strings.Contains(line, name+": R") || strings.Contains(line, name+"'"))
				if len(p.Writable) == 0 || !named && !strings.ContainsAny(name, "/.") {
					continue
				}
				path = filepath.Join(p.Writable[0], name)
			}
			path = resolve(path)
			switch access := rules.at(path); {
			case access <= private && exists(path):
				return Refusal{Kind: RefusedPath, Subject: name, Write: readOnly}, true
			case access != writable && readOnly, access == readable && denied && canWrite(path):
				return Refusal{Kind: RefusedPath, Subject: name, Write: true}, true
			}
			if filepath.IsAbs(name) {
				break
			}
		}
	}
	return Refusal{}, false
}

func explainNetwork(p Policy, output string) (Refusal, bool) {
	if p.Network == AnyNetwork {
		return Refusal{}, false
	}
	local := regexp.MustCompile(`(?:localhost|127\.\d+\.\d+\.\d+|\[::1\])(?::\d+)?`)
	remote := regexp.MustCompile(`(?:://(?:[^/@\s]*@)?|host[:=] ?'?|lookup |EAI_AGAIN |ENOTFOUND |tcp )([\w-]+(?:\.[\w-]+)+)`)
	for line := range strings.Lines(output) {
		// Landlock's loopback lets a command connect, but not serve.
		if p.Network == Loopback && mentions(line, "bind: permission denied", "listen eacces") {
			return Refusal{Kind: RefusedNetwork}, true
		}
		unresolved := mentions(line, "could not resolve", "unable to resolve", "name resolution", "eai_again",
			" enotfound", "name or service not known", "nodename nor servname", ": lookup ")
		unreachable := mentions(line, "network is unreachable", "enetunreach", "network is down", "enetdown")
		refused := mentions(line, "connection refused", "econnrefused", "failed to connect", "couldn't connect") ||
			mentions(line, "dial tcp", "connect:", "urlopen") && mentions(line, "permission denied", "not permitted")
		if !unresolved && !unreachable && !refused {
			continue
		}
		address, host := local.FindString(line), remote.FindStringSubmatch(line)
		if !unresolved && (address != "" || refused && host == nil && !mentions(line, " port ")) {
			if p.Network == Loopback {
				continue
			}
			return Refusal{Kind: RefusedLoopback, Subject: address}, true
		}
		if host == nil {
			return Refusal{Kind: RefusedNetwork}, true
		}
		return Refusal{Kind: RefusedNetwork, Subject: host[1]}, true
	}
	return Refusal{}, false
}

// explainVariable blames only a variable that cinch has and withheld.
func explainVariable(p Policy, output string) (Refusal, bool) {
	names := regexp.MustCompile(`\b[A-Z][A-Z0-9_]{2,}\b`)
	for line := range strings.Lines(output) {
		if !mentions(line, "set", "unbound", "keyerror", "missing", "required", "defined", "empty", "environment") {
			continue
		}
		for _, name := range names.FindAllString(line, -1) {
			if os.Getenv(name) != "" && !passes(p, name) {
				return Refusal{Kind: RefusedVariable, Subject: name}, true
			}
		}
	}
	return Refusal{}, false
}
