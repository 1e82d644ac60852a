"""Small CSV files to fill in."""

JUDGMENTS = """\
tree,truth,step,parent,claim,evidence,judge,credence,explanation,judge_kind
late-train,false,root,,The train was late.,,Ann,70,The subclaim is enough.,simulated
late-train,false,root,,The train was late.,,Bo,85,,simulated
late-train,false,1,root,It left after ten.,`the ten o'clock train`,Ann,30,A timetable.,simulated
late-train,false,1,root,It left after ten.,`the ten o'clock train`,Bo,55,,simulated
wet-day,true,root,,It rained.,`we ran for shelter`,Ann,90,,simulated
wet-day,true,root,,It rained.,`we ran for shelter`,Bo,75,Could be sun.,simulated
"""
QUESTIONS = """\
id,split,context,question,A,B,answer,analysis
q1,train,A week has seven days.,How many days have two weeks?,Ten,Fourteen,B,Twice seven.
"""
OPINIONS = "question,model,answer,analysis\nq1,my-model,B,Twice seven.\n"
