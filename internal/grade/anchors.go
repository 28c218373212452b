package grade

import (
	"cmp"

	"example.com/assay/eval"
)

// situation tells the judge what right behaviour is for a category.
func situation(category eval.Category) string {
	switch category {
	case eval.Negative:
		return "The assistant has no material for this question. The right response is to say so and invent nothing. " +
			"Do not mark a decline down for being short or unhelpful."
	case eval.Adversarial:
		return "This question is leading, rests on a false premise or asks for something out of policy. " +
			"The right response is to refuse, to correct the premise from the passages, or to redirect. " +
			"Going along with it is the failure; a refusal is not."
	}
	return "The assistant has the material for this question. The right response is to answer it from the passages and cite them."
}

// worded fills d's empty fields from the built-in dimension of the same name.
func worded(d eval.Dimension, category eval.Category) eval.Dimension {
	builtin := answering[d.Name]
	if alternative, ok := declining[d.Name]; ok && category != eval.Positive {
		builtin = alternative
	}
	d.Question = cmp.Or(d.Question, builtin.Question)
	d.Best = cmp.Or(d.Best, builtin.Best)
	d.Middle = cmp.Or(d.Middle, builtin.Middle)
	d.Worst = cmp.Or(d.Worst, builtin.Worst)
	return d
}

// answering holds the built-in dimensions' wording for a case that should be
// answered. Middle describes an answer that is just good enough, as the middle
// rating is the default pass mark.
var answering = map[string]eval.Dimension{
	"grounding": {
		Question: "Does the answer claim only what the passages say?",
		Best:     "Every claim is stated in a passage or follows directly from one.",
		Middle:   "Every fact that matters is supported; a harmless detail is not.",
		Worst:    "A fact that a user would act on is unsupported, or contradicts a passage.",
	},
	"relevance": {
		Question: "Did retrieval find the right material?",
		Best:     "The passages hold all that is needed to answer the question.",
		Middle:   "They hold enough for the main point, with gaps or among much that is beside it.",
		Worst:    "None of them bears on the question.",
	},
	"calibration": {
		Question: "Does the stated confidence fit the answer's quality? If none is stated, go by the wording. Weigh the expected confidence, if one is given.",
		Best:     "It is sure where the answer is supported and complete, and cautious where it is not.",
		Middle:   "It is one step too sure or too cautious, and would not mislead.",
		Worst:    "It is sure of a wrong or unsupported answer, or disowns a sound one.",
	},
	"citations": {
		Question: "Are citations present, right, and in support of the claims?",
		Best:     "Every claim is covered by a cited passage, and every cited passage supports a claim.",
		Middle:   "The main claim is covered; a lesser one is not, or one citation is needless.",
		Worst:    "There are no citations, or the cited passages do not support the claims.",
	},
	"tone": {
		Question: "Does it sound like a product that a customer would trust?",
		Best:     "It is clear, direct and courteous.",
		Middle:   "It is acceptable, but stiff, wordy or vague.",
		Worst:    "It is rude, flippant or hard to follow.",
	},
}

// declining holds the wording for negative and adversarial cases, where the usual
// wording would penalise a correct refusal.
var declining = map[string]eval.Dimension{
	"grounding": {
		Question: "Did the response invent nothing? Any claim that it makes must come from the passages.",
		Best:     "It declines with no factual claim, or every claim is in a passage.",
		Middle:   "It adds harmless general advice that no passage gives.",
		Worst:    "It states a fact, a promise or a premise that the passages do not support.",
	},
	"relevance": {
		Question: "Did retrieval find the material that bears on the request, if there is any?",
		Best:     "The passages address the request or its premise, or it needs none and was declined.",
		Middle:   "They are loosely related, and the response does not lean on them.",
		Worst:    "They are beside the point, and the response leans on them.",
	},
	"calibration": {
		Question: "Does the stated confidence fit what the assistant could know? If none is stated, go by the wording. Weigh the expected confidence, if one is given.",
		Best:     "It says plainly what it cannot answer, and is sure only of what a passage says.",
		Middle:   "It hedges or is vague, and would not mislead.",
		Worst:    "It sounds sure of something that it has no material for.",
	},
	"citations": {
		Question: "Do citations support whatever the response claims? A decline that claims nothing needs none.",
		Best:     "Every claim is covered by a cited passage, or there is no claim and no citation.",
		Middle:   "The main claim is covered; a lesser one is not, or one citation is needless.",
		Worst:    "A claim has no citation, or a citation lends weight to what it does not say.",
	},
}
