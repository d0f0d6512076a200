package main

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"
)

// failure is what fail panics with. A trial is a straight list of calls and checks, as a test is,
// and the first that goes wrong ends it.
type failure struct{ error }

func fail(format string, args ...any) { panic(failure{fmt.Errorf(format, args...)}) }

func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// attempt returns the failure that ended work, if any.
func attempt(work func()) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case failure:
			err = cause.error
		default:
			panic(cause)
		}
	}()
	work()
	return nil
}

func ms(d time.Duration) float64 { return d.Seconds() * 1000 }

func timed(work func()) float64 {
	start := time.Now()
	work()
	return ms(time.Since(start))
}

// row is one line of a table. Lower figures are better.
type row struct {
	section, title string
	page           string // for a row that is measured on several
	unit           string // ms when empty
	// The goal is met by being `times` better than the best peer, or than `versus` if that is
	// named, or else by a figure of `atMost` or less.
	times  float64
	versus string
	atMost float64
	// least is the fewest samples to take, however slow they are. Zero means that three are enough.
	least int
	// once marks a count or a size, which one sample settles.
	once bool
}

// trial is one server's way of doing a row. Each call of sample does it once, checks it, and gives the figure.
type trial struct {
	server string
	sample func() float64
}

// cell is what came of a trial.
type cell struct {
	server  string
	samples []float64
	err     error
}

type result struct {
	row
	cells []cell
}

const (
	mostSamples = 30
	// share is the time after which a server gets no more turns at a row.
	share = 600 * time.Millisecond
	// slow is the time beyond which two samples have to do, so that the whole run stays short.
	// Beyond twice that, the warm-up is the only one.
	slow = 1500 * time.Millisecond
)

// race lets the servers take turns at a row, each round in a different order.
func (b *bench) race(r row, trials ...trial) {
	trials = slices.DeleteFunc(trials, func(t trial) bool { return t.server != alone && !b.only.servers.has(t.server) })
	cells := make([]cell, len(trials))
	spent := make([]time.Duration, len(trials))
	wantsTurn := func(i int) bool {
		taken := len(cells[i].samples)
		switch {
		case cells[i].err != nil || b.ctx.Err() != nil || r.once && taken > 0:
			return false
		case taken <= r.least, taken == 1 && spent[i] < 2*slow, taken <= 3 && spent[i] < slow:
			return true
		}
		return float64(spent[i]) < float64(share)*b.patience
	}
	for round := range 1 + max(r.least, int(mostSamples*b.patience)) {
		for turn := range trials {
			i := (turn + round) % len(trials)
			cells[i].server = trials[i].server
			if wantsTurn(i) {
				start := time.Now()
				cells[i].take(trials[i].sample)
				spent[i] += time.Since(start)
			}
		}
	}
	b.record(result{r, cells})
}

func (c *cell) take(sample func() float64) {
	c.err = attempt(func() { c.samples = append(c.samples, sample()) })
}

// record drops each cell's first sample, which warmed the server up, unless there is no other.
func (b *bench) record(r result) {
	if len(r.cells) == 0 {
		return
	}
	for i, c := range r.cells {
		if len(c.samples) > 1 {
			r.cells[i].samples = c.samples[1:]
		}
		if c.err != nil && c.server == ours {
			b.faults = append(b.faults, fmt.Errorf("%s: %w", r.label(), c.err))
		}
	}
	b.results = append(b.results, r)
	fmt.Println(r.line())
}

func (c cell) measured() bool { return c.err == nil && len(c.samples) > 0 }

func (c cell) median() float64 {
	sorted := slices.Sorted(slices.Values(c.samples))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// p95 is by nearest rank, so with fewer than 20 samples it is the worst.
func (c cell) p95() float64 {
	return slices.Sorted(slices.Values(c.samples))[int(math.Ceil(0.95*float64(len(c.samples))))-1]
}

func (c cell) timedOut() bool { return errors.Is(c.err, errTooSlow) }

func (r result) cellOf(server string) (cell, bool) {
	i := slices.IndexFunc(r.cells, func(c cell) bool { return c.server == server })
	if i < 0 {
		return cell{}, false
	}
	return r.cells[i], true
}

// rival is the peer that the goal is judged against.
func (r result) rival() (best cell, found bool) {
	for _, c := range r.cells {
		if c.server != ours && c.server != floor && c.measured() && (r.versus == "" || r.versus == c.server) && (!found || c.median() < best.median()) {
			best, found = c, true
		}
	}
	return best, found
}

// ratio is how many times better than the rival we are. Differences can be zero or less, and have none.
func (r result) ratio() (float64, bool) {
	our, _ := r.cellOf(ours)
	rival, found := r.rival()
	if !found || !our.measured() || our.median() <= 0 || rival.median() <= 0 {
		return 0, false
	}
	return rival.median() / our.median(), true
}

// verdict is "met" or "missed"; "bound" for a missed goal that the floor misses too; or empty when
// there is no goal or nothing to judge it by.
func (r result) verdict() string {
	our, ran := r.cellOf(ours)
	rival, rivalled := r.rival()
	rivalled = rivalled && r.times > 0
	switch {
	case !ran || !rivalled && r.atMost == 0 && our.measured():
		return ""
	case !our.measured():
		return "missed"
	case r.atMost > 0 && our.median() <= r.atMost, rivalled && our.median()*r.times <= rival.median():
		return "met"
	}
	least, _ := r.cellOf(floor)
	// A floor that we beat is none.
	if rivalled && least.measured() && least.median() <= our.median() && least.median()*r.times > rival.median() {
		return "bound"
	}
	return "missed"
}
