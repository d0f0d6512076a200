package scribe

import (
	"strings"

	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/tree"
)

// maxRefs bounds what is remembered. The selector for a call's own ref arrives with that call.
const maxRefs = 20_000

type ref struct{ session, number string }

// refs knows the latest stable selector for each ref.
type refs map[ref]string

func (r *refs) learn(session string, selectors map[string]string) {
	if *r == nil || len(*r) > maxRefs {
		*r = refs{}
	}
	for number, selector := range selectors {
		(*r)[ref{session, number}] = selector
	}
}

// replace returns args with a selector, passed through escape, in the place of each ref that has one.
func (r refs) replace(session string, args tree.Object, escape func(string) string) tree.Object {
	for _, pair := range [][2]string{{"ref", "selector"}, {"targetRef", "targetSelector"}} {
		if selector := r[ref{session, refIn(args, pair[0], pair[1])}]; selector != "" {
			member := tree.Member{Name: pair[1], Value: escape(selector)}
			if args.Has(pair[0]) {
				args = args.Without(pair[1]).Replace(pair[0], member)
			} else {
				args = args.Replace(pair[1], member)
			}
		}
	}
	return args
}

// refIn returns the number of the ref that args aim at, as a ref or as the selector that mirrors one.
func refIn(args tree.Object, refName, selectorName string) string {
	if number, isNumber := args.Get(refName).(tree.Number); isNumber {
		return string(number)
	}
	if mirrored, isMirror := strings.CutPrefix(args.Text(selectorName), "[data-sw-ref="); isMirror {
		return strings.Trim(mirrored, `"']`)
	}
	return args.Text(refName)
}

// HasRef reports whether args, or the steps within them, still aim at a ref.
func HasRef(args tree.Object) bool {
	for _, step := range StepsOf(args) {
		if HasRef(objectOf(step).Object("args")) {
			return true
		}
	}
	return refIn(args, "ref", "selector") != "" || refIn(args, "targetRef", "targetSelector") != ""
}
