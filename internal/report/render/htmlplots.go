package render

import (
	"maps"
	"math"
	"slices"

	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/report"
)

// gauge plots a rate and its interval against the bar, from 0 to 100%.
func (p page) gauge(r report.Rate, bar float64) {
	side := markup("pass")
	if r.PassRate < bar {
		side = "fail"
	}
	p.f(`<div class="gauge %s" role="img" aria-label="%s, against a bar of %s">`, side, wording.Percent(r.PassRate), wording.Percent(bar))
	p.f(`<i class="range" style="left:%.2f%%;width:%.2f%%"></i><i class="bar" style="left:%.2f%%"></i><i class="point" style="left:%.2f%%"></i></div>`,
		100*r.Interval[0], 100*(r.Interval[1]-r.Interval[0]), 100*bar, 100*r.PassRate)
}

// spread plots the distribution of a dimension's ratings, lowest first.
func (s section) spread(dimension string) {
	lo, hi, bar := s.Policy.ScoreRange[0], s.Policy.ScoreRange[1], *s.Policy.MinDimensionScore
	counts := map[float64]int{}
	for _, c := range s.Cases {
		if rating, ok := c.Scores[dimension]; ok && c.Label == "" {
			// Round ratings to twenty steps, but never across the pass mark.
			step := lo + math.Round((rating-lo)/(hi-lo)*20)*(hi-lo)/20
			if hi-lo <= 20 && rating == math.Trunc(rating) || (step < bar) != (rating < bar) {
				step = rating
			}
			counts[step]++
		}
	}
	s.f(`<div class="spread">`)
	for _, rating := range slices.Sorted(maps.Keys(counts)) {
		side, depth := markup("pass"), (rating-bar+1)/(hi-bar+1)
		if rating < bar {
			side, depth = "fail", (bar-rating)/(bar-lo)
		}
		s.f(`<i class="%s" style="flex-grow:%d;--depth:%.0f%%" title="%[2]d rated %[4]s">%[4]s</i>`, side, counts[rating], 15+27*depth, wording.Against(rating, bar))
	}
	s.f(`</div>`)
}
