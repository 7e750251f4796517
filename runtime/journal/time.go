package journal

import (
	"encoding/json"
	"strconv"
	"time"
)

// clock holds the times that one part reads. A script may read thousands, so
// each write takes the new ones as one record, in which equal ones are counted.
type clock struct {
	past, fresh []reading
	// records counts those that were read or written. live is set once the past has no more.
	records int
	live    bool
}

// reading is a time in Unix milliseconds, and how often in a row it was read.
type reading [2]int64

// mostReadings bounds those that wait for a write.
const mostReadings = 4096

// Now implements runtime.Journal.
func (p *part) Now(now time.Time) time.Time {
	c, j := &p.clock, p.journal
	if !c.live && len(c.past) == 0 {
		if r := p.take(p.key("clock", c.records)); r != nil && json.Unmarshal(r.body, &c.past) == nil {
			c.records++
		}
		c.live = len(c.past) == 0
	}
	if !c.live {
		first := &c.past[0]
		first[1]--
		if first[1] <= 0 {
			c.past = c.past[1:]
		}
		return time.UnixMilli(first[0])
	}
	if p.noteReading(now.UnixMilli()) {
		_ = j.write() // The next request, or Close, reports it.
	}
	return time.UnixMilli(now.UnixMilli())
}

// noteReading reports whether a write is due.
func (p *part) noteReading(milliseconds int64) (due bool) {
	c, j := &p.clock, p.journal
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.visible = true
	if len(c.fresh) == 0 {
		j.clocks = append(j.clocks, p)
	}
	if last := len(c.fresh) - 1; last >= 0 && c.fresh[last][0] == milliseconds {
		c.fresh[last][1]++
	} else {
		c.fresh = append(c.fresh, reading{milliseconds, 1})
	}
	return len(c.fresh) >= mostReadings || len(j.clocks) >= mostUnwritten
}

func (p *part) takeReadings() *record {
	c := &p.clock
	body, _ := json.Marshal(c.fresh) // Numbers cannot fail.
	r := &record{line: p.number, key: p.key("clock", c.records), body: body}
	c.fresh = nil
	c.records++
	return r
}

// Pause implements runtime.Journal. It keeps when a pause ends, so one that was cut short is only finished.
func (p *part) Pause(now time.Time, duration time.Duration) time.Duration {
	key := p.nextKey("pause " + strconv.FormatInt(int64(duration), 10))
	// A request that is tried again must keep its pauses, or it would hammer a server that is down.
	if r := p.take(key); r != nil && !p.retrying {
		end, _ := strconv.ParseInt(string(r.body), 10, 64)
		return min(duration, max(0, time.UnixMilli(end).Sub(now)))
	}
	end := strconv.AppendInt(nil, now.Add(duration).UnixMilli(), 10)
	_ = p.journal.write(&record{line: p.number, key: key, body: end}) // The next request, or Close, reports it.
	return duration
}
