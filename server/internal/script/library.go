package script

import (
	"maps"
	"slices"
	"strings"

	"github.com/sellby-dev/sellby/server/internal/lua"
)

// A Library is code that registers functions.
type Library struct {
	Name, Source string
	Functions    []*Program

	bodies []lua.Value // of the functions, which may share upvalues
}

// Libraries holds libraries and their functions. It starts Lua when it is first given one.
type Libraries struct {
	config         Config
	runtime        *runtime
	libraries      map[string]*Library
	functions      map[string]*Program // by their names in lower case
	loading        *Library
	loadingGlobals *lua.Table // all that a library sees while it is loaded
}

// NewLibraries returns an empty set of libraries.
func NewLibraries(config Config) *Libraries {
	return &Libraries{config: config, libraries: map[string]*Library{}, functions: map[string]*Program{}}
}

// All returns the libraries by name.
func (l *Libraries) All() []*Library {
	return slices.SortedFunc(maps.Values(l.libraries), func(a, b *Library) int { return strings.Compare(a.Name, b.Name) })
}

// Count returns the number of libraries and of functions.
func (l *Libraries) Count() (libraries, functions int) { return len(l.libraries), len(l.functions) }

// Function returns the function with this name in any letter case, or nil.
func (l *Libraries) Function(name string) *Program { return l.functions[strings.ToLower(name)] }

// Delete removes a library and reports whether there was one.
func (l *Libraries) Delete(name string) bool {
	library := l.libraries[name]
	if library == nil {
		return false
	}
	for _, f := range library.Functions {
		delete(l.functions, strings.ToLower(f.Name))
	}
	delete(l.libraries, name)
	return true
}

// Load adds a library and returns its name. An error changes nothing.
func (l *Libraries) Load(source string, replace bool) (string, error) {
	source = strings.Clone(source)
	name, code, err := libraryName(source)
	if err != nil {
		return "", err
	}
	if l.libraries[name] != nil && !replace {
		return "", refusal("ERR Library '" + name + "' already exists")
	}
	library := &Library{Name: name, Source: source}
	if err := l.evaluate(library, code); err != nil {
		return "", err
	}
	return name, l.put(library)
}

// put adds a library in place of any of its name, unless another has one of its functions.
func (l *Libraries) put(library *Library) error {
	for _, f := range library.Functions {
		if taken := l.Function(f.Name); taken != nil && taken.library.Name != library.Name {
			return refusal("ERR Function " + f.Name + " already exists")
		}
	}
	l.Delete(library.Name)
	l.libraries[library.Name] = library
	for _, f := range library.Functions {
		l.functions[strings.ToLower(f.Name)] = f
	}
	return nil
}

// Restore loads several libraries at once. The others stay as they are, with what their locals hold. An error changes nothing.
func (l *Libraries) Restore(sources []string, replace bool) (err error) {
	old, libraries, functions := l.All(), l.libraries, l.functions
	l.libraries, l.functions = map[string]*Library{}, map[string]*Program{}
	defer func() {
		if err != nil {
			l.libraries, l.functions = libraries, functions
		}
	}()
	for _, source := range sources {
		if _, err := l.Load(source, false); err != nil {
			return err
		}
	}
	for _, library := range old {
		if l.libraries[library.Name] == nil {
			if err := l.put(library); err != nil {
				return err
			}
		} else if !replace {
			return refusal("ERR Library " + library.Name + " already exists")
		}
	}
	return nil
}
