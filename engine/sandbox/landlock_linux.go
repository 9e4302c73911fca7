package sandbox

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// The versions of Landlock that brought each feature.
const (
	abiRefer    = 2 // moving a file between folders; version 1 always refuses it
	abiTruncate = 3
	abiTCP      = 4
	abiIoctl    = 5
	abiScopes   = 6
	abiUnix     = 9
)

const (
	allRights  = unix.LANDLOCK_ACCESS_FS_RESOLVE_UNIX<<1 - 1
	readRights = unix.LANDLOCK_ACCESS_FS_EXECUTE | unix.LANDLOCK_ACCESS_FS_READ_FILE | unix.LANDLOCK_ACCESS_FS_READ_DIR
	fileRights = unix.LANDLOCK_ACCESS_FS_EXECUTE | unix.LANDLOCK_ACCESS_FS_READ_FILE | unix.LANDLOCK_ACCESS_FS_WRITE_FILE |
		unix.LANDLOCK_ACCESS_FS_TRUNCATE | unix.LANDLOCK_ACCESS_FS_IOCTL_DEV | unix.LANDLOCK_ACCESS_FS_RESOLVE_UNIX
)

// grant gives rights to a path and all below it. Landlock cannot take them
// back further down.
type grant struct {
	path   string
	rights uint64
}

func landlockABI() int {
	abi, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	if errno != 0 {
		return 0
	}
	return int(abi)
}

// hostGrants expresses the rules without mounts: a folder is hidden by
// granting everything beside it.
func hostGrants(r rules) []grant {
	closed := []string{"/dev"}
	for path, access := range r {
		if access <= private && exists(path) {
			closed = append(closed, path)
		}
	}
	grants := []grant{{"/", unix.LANDLOCK_ACCESS_FS_READ_DIR}}
	var read func(path string)
	read = func(path string) {
		switch {
		case slices.Contains(closed, path):
		case slices.ContainsFunc(closed, func(other string) bool { return strings.HasPrefix(other, strings.TrimSuffix(path, "/")+"/") }):
			entries, _ := os.ReadDir(path) // What cannot be listed is not granted.
			for _, entry := range entries {
				read(filepath.Join(path, entry.Name()))
			}
		default:
			grants = append(grants, grant{path, readRights})
		}
	}
	read("/")
	for path, access := range r {
		switch access {
		case readable:
			read(path)
		case writable:
			grants = append(grants, grant{path, allRights})
		}
	}
	for _, path := range runFiles() {
		if r.at(path) == private {
			read(path)
		}
	}
	for _, path := range devices() {
		grants = append(grants, grant{path, fileRights})
	}
	return grants
}

// applyLandlock confines the calling thread only. Landlock's Go library
// would confine every thread of the helper.
func applyLandlock(o order, grants []grant) error {
	if o.ABI < abiRefer {
		if o.Level == Namespaces {
			return nil
		}
		return errors.New("it needs Linux 5.19 or later, with Landlock enabled")
	}
	attr := unix.LandlockRulesetAttr{Handled_access_fs: allRights}
	for since, right := range map[int]uint64{
		abiTruncate: unix.LANDLOCK_ACCESS_FS_TRUNCATE,
		abiIoctl:    unix.LANDLOCK_ACCESS_FS_IOCTL_DEV,
		abiUnix:     unix.LANDLOCK_ACCESS_FS_RESOLVE_UNIX,
	} {
		if o.ABI < since {
			attr.Handled_access_fs &^= right
		}
	}
	network := o.Request.Policy.Network
	if o.ABI >= abiScopes && o.Level == Landlock {
		attr.Scoped |= unix.LANDLOCK_SCOPE_SIGNAL
	}
	if o.ABI >= abiScopes && (o.Level == Landlock || network == AnyNetwork) {
		attr.Scoped |= unix.LANDLOCK_SCOPE_ABSTRACT_UNIX_SOCKET
	}
	byPort := o.Level == Landlock && network == Loopback
	if byPort {
		if o.ABI < abiTCP {
			return errors.New("before Linux 6.7 it cannot allow loopback alone; allow the network instead")
		}
		attr.Handled_access_net = unix.LANDLOCK_ACCESS_NET_BIND_TCP | unix.LANDLOCK_ACCESS_NET_CONNECT_TCP
	}
	fd, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&attr)), unsafe.Sizeof(attr), 0)
	if errno != 0 {
		return errno
	}
	ruleset := int(fd)
	defer unix.Close(ruleset)
	for _, g := range grants {
		if err := addGrant(ruleset, g.path, g.rights&attr.Handled_access_fs); err != nil {
			return &os.PathError{Op: "grant", Path: g.path, Err: err}
		}
	}
	if byPort {
		for _, port := range o.Ports {
			rule := struct{ rights, port uint64 }{unix.LANDLOCK_ACCESS_NET_CONNECT_TCP, uint64(port)}
			if err := addRule(ruleset, ruleNetPort, unsafe.Pointer(&rule)); err != nil {
				return err
			}
		}
	}
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, fd, 0, 0); errno != 0 {
		return errno
	}
	return nil
}

func addGrant(ruleset int, path string, rights uint64) error {
	fd, err := openExact(path)
	if errors.Is(err, unix.ENOENT) || errors.Is(err, unix.EACCES) {
		return nil // Out of reach with or without a grant.
	}
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	var stat unix.Stat_t
	if err := unix.Fstat(fd, &stat); err != nil {
		return err
	}
	if stat.Mode&unix.S_IFMT != unix.S_IFDIR {
		rights &= fileRights
	}
	rule := unix.LandlockPathBeneathAttr{Allowed_access: rights, Parent_fd: int32(fd)}
	return addRule(ruleset, unix.LANDLOCK_RULE_PATH_BENEATH, unsafe.Pointer(&rule))
}

const ruleNetPort = 2

func addRule(ruleset int, kind uintptr, rule unsafe.Pointer) error {
	if _, _, errno := unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, uintptr(ruleset), kind, uintptr(rule), 0, 0, 0); errno != 0 {
		return errno
	}
	return nil
}
