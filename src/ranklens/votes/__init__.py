"""The second kind of study: ratings from votes between pairs of methods.

`matchups` holds the votes summed by pair, `fit` rates them, and `tally` joins the two to the rows.
`noise` and `few_votes` measure the errors, and `designs` makes pair tests of those.
"""
