package prompt

import (
	"crypto/sha256"
	"encoding/json"

	lru "github.com/hashicorp/golang-lru/v2"
)

const rememberedTurns = 10_000

type fingerprint [sha256.Size]byte

// History knows the turns of conversation that one run has shown. The zero History is empty.
type History struct {
	turns *lru.Cache[fingerprint, shownTurn]
	// pairs holds each turn together with the one that it followed.
	pairs *lru.Cache[[2]fingerprint, struct{}]
}

type shownTurn struct {
	times int
	// alone is set if it was shown by itself, as an answer is. It may then follow any turn.
	alone bool
}

// Mark sets Earlier on the turns at the start of each port that were shown before. A port's last turn is always new.
// So is a turn with an old text that follows another turn than it did, or that comes more often than it was shown.
func (h *History) Mark(parts []Part) {
	if h.turns == nil {
		h.turns, _ = lru.New[fingerprint, shownTurn](rememberedTurns)
		h.pairs, _ = lru.New[[2]fingerprint, struct{}](rememberedTurns)
	}
	var ports [][][]Part
	for _, port := range split(parts, func(a, b Part) bool { return a.Port == b.Port }) {
		if port[0].Turn > 0 {
			ports = append(ports, split(port, func(a, b Part) bool { return a.Turn == b.Turn }))
		}
	}
	// No port makes a turn of another one old, since they are shown together.
	sums := make([][]fingerprint, len(ports))
	for i, turns := range ports {
		sums[i] = h.markTurns(turns)
	}
	for _, conversation := range sums {
		h.note(conversation)
	}
}

// split returns the runs of parts that belong together.
func split(parts []Part, belong func(a, b Part) bool) (runs [][]Part) {
	for start, end := 0, 0; start < len(parts); start = end {
		for end < len(parts) && belong(parts[start], parts[end]) {
			end++
		}
		runs = append(runs, parts[start:end])
	}
	return runs
}

func (h *History) markTurns(turns [][]Part) []fingerprint {
	sums, times := make([]fingerprint, len(turns)), map[fingerprint]int{}
	earlier := true
	for i, turn := range turns {
		sums[i] = fingerprintOf(turn)
		times[sums[i]]++
		shown, _ := h.turns.Peek(sums[i])
		isInPlace := i == 0 || shown.alone || h.pairs.Contains([2]fingerprint{sums[i-1], sums[i]})
		earlier = earlier && i < len(turns)-1 && isInPlace && times[sums[i]] <= shown.times
		for j := range turn {
			turn[j].Earlier = earlier
		}
	}
	return sums
}

func (h *History) note(conversation []fingerprint) {
	times := map[fingerprint]int{}
	for i, sum := range conversation {
		times[sum]++
		shown, _ := h.turns.Peek(sum)
		if len(conversation) == 1 {
			shown = shownTurn{times: shown.times + 1, alone: true}
		}
		shown.times = max(shown.times, times[sum])
		h.turns.Add(sum, shown)
		if i > 0 {
			h.pairs.Add([2]fingerprint{conversation[i-1], sum}, struct{}{})
		}
	}
}

func fingerprintOf(turn []Part) fingerprint {
	sum := sha256.New()
	for _, part := range turn {
		_ = json.NewEncoder(sum).Encode([]string{part.Speaker, part.Text, part.Data})
	}
	return fingerprint(sum.Sum(nil))
}
