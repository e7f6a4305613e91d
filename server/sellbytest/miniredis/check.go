package miniredis

import "slices"

// A T is what the checks need of a test.
type T interface {
	Helper()
	Errorf(format string, args ...any)
}

// CheckGet marks the test as failed unless the key holds this string.
func (m *Miniredis) CheckGet(t T, key, want string) {
	t.Helper()
	got, err := m.Get(key)
	m.check(t, key, []string{want}, []string{got}, err)
}

// CheckList marks the test as failed unless the key holds a list of just these elements.
func (m *Miniredis) CheckList(t T, key string, want ...string) {
	t.Helper()
	got, err := m.List(key)
	m.check(t, key, want, got, err)
}

// CheckSet marks the test as failed unless the key holds a set of just these members, in any order.
func (m *Miniredis) CheckSet(t T, key string, want ...string) {
	t.Helper()
	got, err := m.Members(key)
	m.check(t, key, slices.Sorted(slices.Values(want)), got, err)
}

func (m *Miniredis) check(t T, key string, want, got []string, err error) {
	t.Helper()
	switch {
	case err == ErrKeyNotFound:
		t.Errorf("key %q should hold %q, but it is missing; the cause: %v", key, want, m.data().Why(key))
	case err != nil:
		t.Errorf("key %q should hold %q, but its type is %s", key, want, m.Type(key))
	case !slices.Equal(want, got):
		t.Errorf("key %q should hold %q, but it holds %q", key, want, got)
	}
}
