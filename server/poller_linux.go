package server

import (
	"cmp"
	"net"
	"os"
	"slices"
	"sync"
	"syscall"
	"time"
)

// A token names a listener or a socket to epoll. A descriptor could be closed and used again while its event is on the way.
type token = int32

// A poller turns the events of plain TCP and Unix sockets into turns. Its epoll is edge-triggered, and so
// reports sockets in the order in which input reached them. The loop's mu guards its fields.
type poller struct {
	loop    *loop
	epoll   int
	file    *os.File // of epoll, through which Go waits for it
	waiting sync.WaitGroup

	lastToken token
	conns     map[token]*conn
	listeners map[token]*polledListener
	events    []syscall.EpollEvent
	peeked    [64]byte
}

type polledListener struct {
	raw   syscall.RawConn
	token token
	pause time.Duration // before the next attempt, while accepting fails
}

// poll has the loop accept from a listener, if it is a plain one. Otherwise isOpen is nil.
func (l *loop) poll(listener net.Listener) (isOpen func() bool, err error) {
	var raw syscall.RawConn
	switch plain := listener.(type) { // not any syscall.Conn, since a wrapper's own Accept must not be bypassed
	case *net.TCPListener:
		raw, err = plain.SyscallConn()
	case *net.UnixListener:
		raw, err = plain.SyscallConn()
	}
	if raw == nil {
		return nil, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.poller == nil {
		if l.poller, err = newPoller(l); err != nil {
			return nil, err
		}
	}
	p := l.poller
	polled := &polledListener{raw: raw, token: p.newToken()}
	p.listeners[polled.token] = polled
	closedErr := raw.Control(func(fd uintptr) {
		_ = syscall.SetsockoptInt(int(fd), syscall.SOL_SOCKET, syscall.SO_TIMESTAMPNS, 1) // for its connections: see sortByArrival
		err = p.watch(syscall.EPOLL_CTL_ADD, int(fd), polled.token, false)
	})
	return func() bool { return raw.Control(func(uintptr) {}) == nil }, cmp.Or(closedErr, err)
}

func newPoller(l *loop) (*poller, error) {
	epoll, err := syscall.EpollCreate1(syscall.EPOLL_CLOEXEC)
	if err != nil {
		return nil, os.NewSyscallError("epoll_create1", err)
	}
	p := &poller{loop: l, epoll: epoll, conns: map[token]*conn{}, listeners: map[token]*polledListener{}}
	_ = syscall.SetNonblock(epoll, true) // which makes Go's own poller take it on
	p.file = os.NewFile(uintptr(epoll), "epoll")
	p.waiting.Go(p.wait)
	return p, nil
}

// wait takes the turns that events bring, until the poller is closed.
func (p *poller) wait() {
	raw, _ := p.file.SyscallConn() // the file is not nil
	_ = raw.Read(func(uintptr) bool {
		p.loop.takeArrivals()
		return false
	})
}

// close follows the closing of all connections. The poller may be nil.
func (p *poller) close() {
	if p == nil {
		return
	}
	_ = p.file.Close()
	p.waiting.Wait()
}

func (p *poller) newToken() token {
	for {
		p.lastToken++
		if p.conns[p.lastToken] == nil && p.listeners[p.lastToken] == nil {
			return p.lastToken
		}
	}
}

// watch needs no lock.
func (p *poller) watch(operation, fd int, t token, room bool) error {
	const edgeTriggered = 1 << 31
	event := syscall.EpollEvent{Events: syscall.EPOLLIN | syscall.EPOLLRDHUP | edgeTriggered, Fd: t}
	if room {
		event.Events |= syscall.EPOLLOUT
	}
	return os.NewSyscallError("epoll_ctl", syscall.EpollCtl(p.epoll, operation, fd, &event))
}

func (p *poller) forget(s *socket) {
	p.loop.mu.Lock()
	defer p.loop.mu.Unlock()
	delete(p.conns, s.token)
	// Closing the descriptor is not enough while a child process that is starting has a copy.
	_ = syscall.EpollCtl(p.epoll, syscall.EPOLL_CTL_DEL, s.fd, nil)
}

// collect adds a turn for each event so far. It needs the loop's mu. The poller may be nil.
func (p *poller) collect() {
	if p == nil {
		return
	}
	l := p.loop
	first := len(l.queue)
	accepted := p.addTurns(nil)
	if accepted {
		// A new connection's input may have come before epoll knew of it, so it gets the listener's place.
		places := map[*conn]int{}
		for i := len(l.queue) - 1; i >= first; i-- {
			places[l.queue[i].conn] = i
		}
		for p.addTurns(places) {
		}
	}
	if turns := l.queue[first:]; accepted || len(turns) <= maxSortedTurns {
		sortByArrival(turns)
	}
}

// addTurns reports whether it accepted any connection. An event joins the turn of its connection in places, if there is one.
func (p *poller) addTurns(places map[*conn]int) (accepted bool) {
	l := p.loop
	for _, event := range p.takeEvents() {
		if listener := p.listeners[event.Fd]; listener != nil {
			accepted = p.acceptAll(listener) || accepted
			continue
		}
		t := turn{conn: p.conns[event.Fd], hungUp: event.Events&(syscall.EPOLLRDHUP|syscall.EPOLLHUP|syscall.EPOLLERR) != 0}
		if event.Events&syscall.EPOLLIN != 0 {
			t.input = allArrived
		}
		if place, ok := places[t.conn]; ok {
			l.queue[place] = t // each event tells the socket's whole state
		} else if t.conn != nil {
			l.queue = append(l.queue, t)
		}
	}
	return accepted
}

func (p *poller) takeEvents() []syscall.EpollEvent {
	room := len(p.conns) + len(p.listeners)
	p.events = slices.Grow(p.events[:0], room)[:room]
	n, _ := syscall.EpollWait(p.epoll, p.events, 0) // which cannot be interrupted, as it does not wait
	return p.events[:max(n, 0)]
}

// maxSortedTurns is the most turns at a time whose times of arrival are asked for, unless
// some are new. It takes a system call for each, which would cost a crowd a fifth of its throughput.
const maxSortedTurns = 4

// sortByArrival mends epoll's order by TCP's times of arrival. Input is reported late if it came before its connection was
// accepted, or while the server was in a call on that socket. A turn that has no time stays behind the one before it.
func sortByArrival(turns []turn) {
	if len(turns) < 2 {
		return
	}
	previous := int64(0)
	for _, t := range turns {
		s := t.conn.transport.(*socket)
		if t.input != 0 && s.tcp {
			previous = cmp.Or(s.peekArrival(), previous)
		}
		s.arrival = previous
	}
	arrival := func(t turn) int64 { return t.conn.transport.(*socket).arrival }
	slices.SortStableFunc(turns, func(a, b turn) int { return cmp.Compare(arrival(a), arrival(b)) })
}

// acceptAll adds a first turn for each connection that waits, and reports whether there was any.
func (p *poller) acceptAll(listener *polledListener) (accepted bool) {
	_ = listener.raw.Control(func(fd uintptr) { // which fails once the listener is closed
		for {
			switch err := p.accept(int(fd)); err {
			case nil:
				accepted, listener.pause = true, 0
			case syscall.EAGAIN:
				return
			case syscall.ECONNABORTED, syscall.EINTR:
			default:
				p.retryLater(listener, err)
				return
			}
		}
	})
	return accepted
}

func (p *poller) accept(listenerFD int) error {
	fd, remote, err := syscall.Accept4(listenerFD, syscall.SOCK_NONBLOCK|syscall.SOCK_CLOEXEC)
	if err != nil {
		return err
	}
	local, _ := syscall.Getsockname(fd)
	_, unix := local.(*syscall.SockaddrUnix)
	s := &socket{poller: p, token: p.newToken(), fd: fd, tcp: !unix}
	if s.tcp {
		_ = syscall.SetsockoptInt(fd, syscall.IPPROTO_TCP, syscall.TCP_NODELAY, 1)
	}
	if err := p.watch(syscall.EPOLL_CTL_ADD, fd, s.token, false); err != nil {
		_ = syscall.Close(fd)
		return err
	}
	c := p.loop.newConn(s, addrOf(local), addrOf(remote))
	if c == nil {
		return syscall.Close(fd)
	}
	p.conns[s.token] = c
	p.loop.queue = append(p.loop.queue, turn{conn: c})
	return nil
}

// retryLater has epoll report the listener again after a pause, as when there are no descriptors left.
func (p *poller) retryLater(listener *polledListener, err error) {
	listener.pause = nextAcceptPause(listener.pause, p.loop.logger, err)
	time.AfterFunc(listener.pause, func() {
		_ = listener.raw.Control(func(fd uintptr) { _ = p.watch(syscall.EPOLL_CTL_MOD, int(fd), listener.token, false) })
	})
}
