"""Do the mean score and the mean rank agree?"""
