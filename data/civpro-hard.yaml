# Wordings for the synthetic question set `civpro-hard`, written by a language model for this project.
# core/panels/civpro_hard.py fills the {slots} and computes each answer. The Harbor Court is invented. Not legal advice.
#
# facts:       the sentences that decide the answer. Of a sentence's nine wordings, five go to train, and the next two
#              pairs to dev and to test.
# distractors: sentences that decide nothing. A question has one from each list.
# asks:        a question, the words in which its analysis cites the facts, and a candidate for each outcome.
#              A single string is a pattern for all candidates.

jurisdiction:
  context: A diversity suit needs citizens of different states and a claim of more than $75,000, not counting interest and costs.
  facts:
    - - "{p}, a citizen of {p_state}, sues {d}, a citizen of {d_state}."
      - "{p} lives in {p_state} and has sued {d}, who lives in {d_state}."
      - "{p} of {p_state} takes {d} of {d_state} to federal court."
      - "The plaintiff, {p}, is domiciled in {p_state}, and the defendant, {d}, in {d_state}."
      - "{p}, whose home is in {p_state}, files suit against {d}, whose home is in {d_state}."
      - "{p}, long settled in {p_state}, brings an action against {d}, settled in {d_state}."
      - "{p} is a {p_state} citizen, and is suing {d}, who is a {d_state} citizen."
      - "{p}, who resides in {p_state}, starts a lawsuit against {d}, who resides in {d_state}."
      - "{p} has a permanent home in {p_state} and sues {d}, a lifelong citizen of {d_state}."
    - - "The complaint demands {amount}."
      - "The claim is for {amount}."
      - "{p} seeks {amount} in damages."
      - "The suit asks for {amount} for a ruined roof."
      - "{p} wants {amount} for an unpaid loan."
      - "The damages claimed come to {amount}."
      - "{p} asks the court to award {amount}."
      - "The complaint puts the loss at {amount}."
      - "{p} claims {amount} for a wrecked truck."
  distractors:
    - ["{d} often visits {x_state} for work.", "The dispute arose in {x_state}.", "The lawyer for {d} practises in {x_state}."]
    - ["Interest and costs would add {x_amount}.", "{d} earns {x_amount} a year.", "Legal costs may reach {x_amount}."]
  asks:
    - ask: Does the court have diversity jurisdiction?
      cites: "{p} is from {p_state} and {d} is from {d_state}: {states}. The claim is {amount}"
      candidates: [The court has jurisdiction., The shared state defeats jurisdiction., The small claim defeats jurisdiction.]
    - ask: What should the federal judge do with the suit?
      cites: "{p} belongs to {p_state} and {d} to {d_state}: {states}. The suit is for {amount}"
      candidates: [The judge should hear the suit., The judge should dismiss for shared citizenship., The judge should dismiss for too low an amount.]
    - ask: Which requirement, if any, is missing?
      cites: "The parties' homes are {p_state} and {d_state}: {states}. At stake is {amount}"
      candidates: [Nothing is missing., Diverse citizenship is missing., A large enough amount is missing.]

corporation:
  context: A company is a citizen of its state of incorporation and of the state of its headquarters. Parties are diverse only if they share no state.
  facts:
    - - "{p}, a citizen of {p_state}, sues {firm}."
      - "{p} lives in {p_state} and has a claim against {firm}."
      - "{firm} is sued by {p} of {p_state}."
      - "{p}, who is domiciled in {p_state}, takes {firm} to court."
      - "{p}, whose home is in {p_state}, files suit against {firm}."
      - "{p}, long settled in {p_state}, brings an action against {firm}."
      - "{firm} faces a lawsuit from {p}, a {p_state} citizen."
      - "{p}, who resides in {p_state}, starts a lawsuit against {firm}."
      - "{p} has a permanent home in {p_state} and is suing {firm}."
    - - "The company is incorporated in {charter}."
      - "The firm was incorporated under {charter} law."
      - "Its state of incorporation is {charter}."
      - "The business holds a {charter} corporate charter."
      - "The founders incorporated it in {charter}."
      - "The defendant was incorporated in {charter} years ago."
      - "{charter} issued its certificate of incorporation."
      - "Its papers of incorporation were filed in {charter}."
      - "The company chose to incorporate in {charter}."
    - - "Its headquarters are in {seat}."
      - "The firm is headquartered in {seat}."
      - "Its officers run it from a head office in {seat}."
      - "The company keeps its main office in {seat}."
      - "{seat} is home to its headquarters."
      - "The defendant has its head office in {seat}."
      - "It is managed from headquarters in {seat}."
      - "Its executives work at the {seat} headquarters."
      - "The head office stands in {seat}."
  distractors:
    - ["It has many customers in {x_state}.", "It rents a warehouse in {x_state}.", "It advertises widely in {x_state}.", "One of its shops is in {x_state}."]
  asks:
    - ask: Are the parties diverse?
      cites: "The company is incorporated in {charter} and has its headquarters in {seat}. {p} is from {p_state}"
      candidates: [The parties are diverse., The parties share the state of incorporation., The parties share the state of the headquarters.]
    - ask: What, if anything, defeats diversity?
      cites: "The firm's incorporation is in {charter} and its headquarters in {seat}. {p} lives in {p_state}"
      candidates: [Nothing defeats diversity., The incorporation defeats diversity., The headquarters defeat diversity.]
    - ask: How should the judge rule on citizenship?
      cites: "{firm} was incorporated in {charter}, with headquarters in {seat}. The home of {p} is {p_state}"
      candidates: [The judge should find diversity., The judge should dismiss because of the incorporation., The judge should dismiss because of the headquarters.]

removal:
  context: A defendant may remove a diversity case within 30 days of being served, but never from a court of the defendant's own state.
  facts:
    - - "{d}, a citizen of {d_state}, is sued in a state court in {forum}."
      - "{d} lives in {d_state} and is the defendant in a {forum} state court."
      - "A suit is brought in {forum} against {d} of {d_state}."
      - "{d}, who is domiciled in {d_state}, faces a state action in {forum}."
      - "{d}, whose home is in {d_state}, is taken to court in {forum}."
      - "{d}, long settled in {d_state}, must defend a lawsuit in {forum}."
      - "A state case is opened in {forum} against {d}, a {d_state} citizen."
      - "{d}, who resides in {d_state}, is named in a complaint filed in {forum}."
      - "{d} has a permanent home in {d_state} and is sued in the courts of {forum}."
    - - "{d} removes the case {days} days after being served."
      - "The notice of removal comes {days} days after service."
      - "{d} is served, and removes {days} days later."
      - "Between service and removal, {days} days pass."
      - "{d} waits {days} days from service before removing."
      - "Removal follows {days} days after the papers are served."
      - "{d} files for removal {days} days from the date of service."
      - "The case is removed once {days} days have passed since service."
      - "Having been served, {d} takes {days} days to remove."
  distractors:
    - ["The plaintiff comes from {x_state}.", "The main witness lives in {x_state}.", "The contract was signed in {x_state}."]
    - ["Trial is {x_days} days away.", "The dispute had simmered for {x_days} days before the suit.", "Settlement talks lasted {x_days} days."]
  asks:
    - ask: Is the removal proper?
      cites: "{d} is from {d_state} and was sued in {forum}: {states}. Removal took {days} days"
      candidates: [The removal is proper., The removal is barred for a local defendant., The removal is late.]
    - ask: The plaintiff asks to send the case back. What should the federal judge do?
      cites: "{d} lives in {d_state} and the court is in {forum}: {states}. {d} removed after {days} days"
      candidates: [The judge should keep the case., The judge should remand because the defendant is local., The judge should remand because of the delay.]
    - ask: What, if anything, is wrong with the removal?
      cites: "The defendant's home is {d_state} and the forum is {forum}: {states}. The wait was {days} days"
      candidates: [Nothing is wrong., The defendant was sued at home., The deadline was missed.]

aggregation:
  context: One plaintiff may add up all claims against one defendant, but not interest or costs. The total must be more than $75,000.
  facts:
    - - "{p} sues {d} for {first} on a loan."
      - "{p} claims {first} from {d} for a damaged barn."
      - "In one count, {p} demands {first} from {d}."
      - "{p} wants {first} from {d} for unpaid work."
      - "The first claim of {p} against {d} is for {first}."
      - "{p} seeks {first} from {d} for spoiled goods."
      - "{p} asks that {d} pay {first} for a broken promise."
      - "{p} takes {d} to court over a debt of {first}."
      - "{p} brings a claim of {first} against {d} for a wrecked truck."
    - - "A second claim is for {second}."
      - "{p} also demands {second} for libel."
      - "Another count seeks {second} for trespass."
      - "The same suit asks for {second} more for fraud."
      - "{p} adds an unrelated claim of {second}."
      - "A further count claims {second} for lost rent."
      - "{p} also wants {second} for a flooded cellar."
      - "The complaint joins a separate claim for {second}."
      - "On top of that, {p} seeks {second} for an injury."
  distractors:
    - ["Interest and costs would add {x_amount}.", "{d} earns {x_amount} a year.", "Legal costs may reach {x_amount}."]
  asks:
    - ask: Is the amount in controversy met?
      cites: "The claims are {first} and {second}. Together they make {total}"
      candidates: [The amount is met., The amount falls short.]
    - ask: Is the suit large enough for a federal court?
      cites: "{p} claims {first} and {second}. The sum is {total}"
      candidates: [The suit is large enough., The suit is too small.]
    - ask: The defendant disputes the amount. Who wins that point?
      cites: "One claim is {first} and the other {second}. They add up to {total}"
      candidates: [The plaintiff wins the point., The defendant wins the point.]

local jury demand:
  context: &local The case is in the Harbor Court, which has local rules of its own.
  facts:
    - - "{p} brings a {kind} case against {d} in the Harbor Court."
      - "{p} and {d} are opponents in a {kind} suit."
      - "The Harbor Court is hearing a {kind} claim by {p}."
      - "{p} has filed a {kind} action against {d}."
      - "{d} is defending a {kind} lawsuit that {p} began."
      - "A {kind} dispute between {p} and {d} reaches the Harbor Court."
      - "{p} is the plaintiff in a {kind} matter."
      - "{p} takes {d} to the Harbor Court on a {kind} complaint."
      - "A {kind} case is pending between {p} and {d}."
    - - "{p} demands a jury {days} days after the answer."
      - "The jury demand comes {days} days after the answer is filed."
      - "{d} answers, and {days} days later {p} asks for a jury."
      - "Between the answer and the jury demand, {days} days pass."
      - "{p} waits {days} days from the answer to request a jury."
      - "A request for a jury follows {days} days after the answer."
      - "{p} files a jury demand {days} days from the date of the answer."
      - "A jury is requested once {days} days have passed since the answer."
      - "After the answer, {p} takes {days} days to demand a jury."
  distractors:
    - ["Trial is {x_days} days away.", "The dispute had simmered for {x_days} days before the suit.", "Settlement talks lasted {x_days} days."]
  asks:
    - ask: Is the jury demand timely?
      cites: "This is a {kind} case, and the demand came after {days} days"
      candidates: [The demand is timely., The demand is late.]
    - ask: Who will try the case?
      cites: "A jury was asked for after {days} days, in a {kind} case"
      candidates: [A jury will try the case., The judge alone will try the case.]
    - ask: Has the plaintiff kept the right to a jury?
      cites: "The suit is a {kind} case, and the plaintiff waited {days} days"
      candidates: [The right is kept., The right is lost.]

local division:
  context: *local
  facts:
    - - "{p} brings a {kind} case against {d} in the Harbor Court."
      - "{p} and {d} are opponents in a {kind} suit."
      - "The Harbor Court receives a {kind} claim by {p}."
      - "{p} has filed a {kind} action against {d}."
      - "{d} is defending a {kind} lawsuit that {p} began."
      - "A {kind} dispute between {p} and {d} reaches the Harbor Court."
      - "{p} is the plaintiff in a {kind} matter."
      - "{p} takes {d} to the Harbor Court on a {kind} complaint."
      - "A {kind} case is pending between {p} and {d}."
    - - "The complaint demands {amount}."
      - "The claim is for {amount}."
      - "{p} seeks {amount} in damages."
      - "The suit asks for {amount}."
      - "{p} wants {amount} in all."
      - "The damages claimed come to {amount}."
      - "{p} asks the court to award {amount}."
      - "The complaint puts the loss at {amount}."
      - "{p} claims a total of {amount}."
  distractors:
    - ["{d} lives near the {x_division} Division's courthouse.", "{p} would prefer the {x_division} Division.", "The {x_division} Division has the shortest queue."]
    - ["{d} earns {x_amount} a year.", "Legal costs may reach {x_amount}."]
  asks:
    - ask: Which division hears the case?
      cites: "This is a {kind} case for {amount}"
      candidates: "The {outcome} Division hears the case."
    - ask: Where must the clerk send the file?
      cites: "The plaintiff claims {amount} in a {kind} case"
      candidates: "The file goes to the {outcome} Division."
    - ask: In which division will the trial be held?
      cites: "The suit is a {kind} case, with {amount} at stake"
      candidates: "The trial will be in the {outcome} Division."

local deposition:
  context: *local
  facts:
    - - "In a Harbor Court case, {p} sets a deposition of {d} for a {day}."
      - "{p} plans to depose {d} on a {day}."
      - "A deposition of {d} is scheduled for a {day}."
      - "{p} picks a {day} for the deposition of {d}."
      - "{d} is told to attend a deposition on a {day}."
      - "The lawyer for {p} books a deposition for a {day}."
      - "{d} is to be deposed by {p} on a {day}."
      - "{p} arranges to take a deposition from {d} on a {day}."
      - "A deposition in the suit of {p} against {d} falls on a {day}."
    - - "{p} gives {days} days' notice."
      - "The notice is served {days} days ahead."
      - "{d} learns of it {days} days in advance."
      - "Notice arrives {days} days before the date."
      - "The other side gets {days} days of warning."
      - "Written notice goes out {days} days beforehand."
      - "{d} is notified {days} days earlier."
      - "The notice reaches {d} with {days} days to spare."
      - "{p} announces it {days} days ahead of time."
  distractors:
    - ["The suit was filed on a {x_day}.", "{d} would prefer a {x_day}.", "The last hearing was on a {x_day}."]
    - ["Trial is {x_days} days away.", "Settlement talks lasted {x_days} days."]
  asks:
    - ask: May the deposition go ahead?
      cites: "The deposition is on a {day}, with {days} days' notice"
      candidates: [The deposition may go ahead., The day is not allowed., The notice is too short.]
    - ask: The other side objects. How should the judge rule?
      cites: "The day chosen is a {day}, after {days} days' notice"
      candidates: [The judge should allow it., The judge should stop it because of the weekday., The judge should stop it for short notice.]
    - ask: What, if anything, must be changed?
      cites: "It is set for a {day}, and the notice is {days} days"
      candidates: [Nothing must be changed., The weekday must be changed., More notice must be given.]

local fee:
  context: *local
  facts:
    - - "A {filer} sues a {x_filer} in the Harbor Court."
      - "The plaintiff is a {filer}, and the defendant a {x_filer}."
      - "A {x_filer} is sued by a {filer}."
      - "A {filer} opens a case against a {x_filer}."
      - "A {filer} has a claim against a {x_filer}, and goes to court."
      - "A {filer} brings an action against a {x_filer}."
      - "A {x_filer} faces a new lawsuit from a {filer}."
      - "A {filer} takes a {x_filer} to the Harbor Court."
      - "A {filer} starts a lawsuit, naming a {x_filer} as defendant."
    - - "The complaint is filed {how}."
      - "The plaintiff files {how}."
      - "The clerk receives the complaint {how}."
      - "The filing is made {how}."
      - "Counsel submits the claim {how}."
      - "The complaint is lodged {how}."
      - "The plaintiff hands in the claim {how}."
      - "The suit is submitted {how}."
      - "The complaint reaches the court {how}."
  distractors:
    - ["Serving the defendant cost {x_fee}.", "The lawyer charges {x_fee} an hour.", "A neighbouring court would charge {x_fee}."]
  asks:
    - ask: What is the filing fee?
      cites: "The plaintiff is a {filer}, and files {how}"
      candidates: "The fee is {outcome}."
    - ask: How much must the plaintiff pay to file?
      cites: "A {filer} is filing {how}"
      candidates: "The plaintiff must pay {outcome}."
    - ask: What will the clerk collect?
      cites: "The complaint of a {filer} arrives {how}"
      candidates: "The clerk will collect {outcome}."
