package sandbox

import (
	"errors"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// ban refuses a system call when all of its conditions hold.
type ban struct {
	call  uint32
	errno unix.Errno
	when  []condition
}

// condition compares the masked low half of an argument with a value.
type condition struct {
	argument    uint32
	mask, value uint32
	equal       bool
}

func is(argument, value uint32) condition    { return condition{argument, ^uint32(0), value, true} }
func isNot(argument, value uint32) condition { return condition{argument, ^uint32(0), value, false} }

// bans closes what neither namespaces nor this version of Landlock cover.
func bans(o order) []ban {
	const typeMask = 0xf // a socket's type, without its flags
	socket := func(when ...condition) ban { return ban{unix.SYS_SOCKET, unix.EACCES, when} }
	list := []ban{
		// The kernel's keyrings hold credentials.
		{call: unix.SYS_KEYCTL, errno: unix.ENOSYS},
		{call: unix.SYS_ADD_KEY, errno: unix.ENOSYS},
		{call: unix.SYS_REQUEST_KEY, errno: unix.ENOSYS},
		// io_uring opens sockets without passing this filter.
		{call: unix.SYS_IO_URING_SETUP, errno: unix.ENOSYS},
		// A virtual machine's host is reachable from any network namespace.
		socket(is(0, unix.AF_VSOCK)),
	}
	if o.Level == Namespaces {
		return list
	}
	if o.ABI < abiUnix {
		list = append(list, socket(is(0, unix.AF_UNIX)),
			// One of a datagram pair can send to any address.
			ban{unix.SYS_SOCKETPAIR, unix.EACCES, []condition{
				{1, typeMask, unix.SOCK_STREAM, false}, {1, typeMask, unix.SOCK_SEQPACKET, false},
			}})
	}
	local := []condition{isNot(0, unix.AF_UNIX), isNot(0, unix.AF_NETLINK)}
	remote := func(when ...condition) ban { return socket(append(when, local...)...) }
	switch o.Request.Policy.Network {
	case AnyNetwork:
	case Loopback:
		// Landlock checks the ports of plain TCP's connect, and no other way out.
		fastOpen := func(call, argument uint32) ban {
			return ban{call, unix.EOPNOTSUPP, []condition{{argument, unix.MSG_FASTOPEN, 0, false}}}
		}
		list = append(list,
			remote(isNot(0, unix.AF_INET), isNot(0, unix.AF_INET6)),
			remote(condition{1, typeMask, unix.SOCK_STREAM, false}),
			remote(isNot(2, 0), isNot(2, unix.IPPROTO_TCP)),
			fastOpen(unix.SYS_SENDTO, 3), fastOpen(unix.SYS_SENDMSG, 2), fastOpen(unix.SYS_SENDMMSG, 3))
	default:
		// This error, unlike EACCES, tells people and Explain what is missing.
		offline := remote()
		offline.errno = unix.ENETUNREACH
		list = append(list, offline)
	}
	return list
}

// applySeccomp filters the calling thread.
func applySeccomp(o order) error {
	arch, known := map[string]uint32{"amd64": unix.AUDIT_ARCH_X86_64, "arm64": unix.AUDIT_ARCH_AARCH64}[runtime.GOARCH]
	if !known {
		return errors.New("there is no filter for " + runtime.GOARCH)
	}
	filter := compileBans(arch, bans(o))
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	_, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER,
		unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW, uintptr(unsafe.Pointer(&program)))
	if errno != 0 {
		return errno
	}
	return nil
}

func compileBans(arch uint32, list []ban) []unix.SockFilter {
	const (
		load    = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS
		and     = unix.BPF_ALU | unix.BPF_AND | unix.BPF_K
		equal   = unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K
		atLeast = unix.BPF_JMP | unix.BPF_JGE | unix.BPF_K
		give    = unix.BPF_RET | unix.BPF_K

		// Offsets in struct seccomp_data.
		callAt, archAt, argumentsAt = 0, 4, 16
		x32Calls                    = 0x40000000
	)
	// Other instruction sets number their calls differently.
	filter := []unix.SockFilter{
		{Code: load, K: archAt}, {Code: equal, K: arch, Jf: 2},
		{Code: load, K: callAt}, {Code: atLeast, K: x32Calls, Jf: 1},
		{Code: give, K: unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)},
	}
	for _, b := range list {
		toNext := uint8(3*len(b.when) + 1)
		filter = append(filter, unix.SockFilter{Code: load, K: callAt}, unix.SockFilter{Code: equal, K: b.call, Jf: toNext})
		for _, c := range b.when {
			toNext -= 3
			jump := unix.SockFilter{Code: equal, K: c.value, Jt: toNext}
			if c.equal {
				jump.Jt, jump.Jf = 0, toNext
			}
			filter = append(filter,
				unix.SockFilter{Code: load, K: argumentsAt + 8*c.argument}, unix.SockFilter{Code: and, K: c.mask}, jump)
		}
		filter = append(filter, unix.SockFilter{Code: give, K: unix.SECCOMP_RET_ERRNO | uint32(b.errno)})
	}
	return append(filter, unix.SockFilter{Code: give, K: unix.SECCOMP_RET_ALLOW})
}
