# Wordings for the synthetic question set `civpro`, written by a language model for this project.
# core/panels/civpro.py fills the {slots} and computes each answer from the rule. Not legal advice.
#
# A wording is [facts, question, candidates, phrases]. Candidates follow the order of the family's outcomes; a single
# string is a pattern for all of them. Phrases, where a family has them, are the ways in which its facts can fall.
# Of every five wordings the second goes to dev, the fourth to test, and the others to train.

diversity:
  introduction: Under 28 U.S.C. 1332(a), parties are diverse only if they are citizens of different states.
  outcomes: [diverse, not diverse]
  wordings:
    - ["{p}, a citizen of {p_state}, sues {d}, a citizen of {d_state}.", "Are the parties diverse?", ["Yes, they are diverse.", "No, they are not diverse."]]
    - ["{d} has always been domiciled in {d_state}. A lifelong {p_state} domiciliary, {p}, brings a fraud claim against {d}.", "Does the suit meet the citizenship requirement?", ["It does, as their states differ.", "It does not, as they share a state."]]
    - ["{p} makes a permanent home in {p_state} and files a contract action against {d}, whose permanent home is in {d_state}.", "Is there diversity of citizenship?", ["Diversity exists.", "Diversity is lacking."]]
    - ["A boundary quarrel ends in a lawsuit. Claimant {p} is settled for good in {p_state}; the opponent, {d}, is settled for good in {d_state}.", "What should the judge find about citizenship?", ["The two belong to separate states.", "The two belong to one state."]]
    - ["The complaint says that the plaintiff is a {p_state} citizen and the defendant a {d_state} citizen.", "Has diversity been pleaded?", ["Yes, two different states are named.", "No, both are from the same state."]]
    - ["After a crash, {p} of {p_state} seeks damages from {d} of {d_state}. Both are citizens where they live.", "Can the case rest on diversity?", ["It can: the citizenships differ.", "It cannot: the citizenships match."]]
    - ["Counsel confirms two facts: the client's domicile is {p_state}, and the other side's domicile is {d_state}.", "How should counsel describe the litigants?", ["As diverse litigants.", "As non-diverse litigants."]]
    - ["{d}, who votes and lives in {d_state} and means to stay, is sued by {p}, who does the same in {p_state}.", "Which statement about the parties is right?", ["They are citizens of different states.", "They are citizens of the same state."]]
    - ["Two former partners go to court. One holds {p_state} citizenship. The other holds {d_state} citizenship.", "Would a challenge to diversity succeed?", ["The challenge fails, since diversity is present.", "The challenge succeeds, since diversity is absent."]]
    - ["Plaintiff: {p}, domiciled in {p_state}. Defendant: {d}, domiciled in {d_state}.", "Is the diversity test passed?", ["The test is passed.", "The test is failed."]]
    - ["{p} wants a federal forum for a libel claim. {p} is at home in {p_state}, and the author, {d}, is at home in {d_state}.", "Does their citizenship open the federal court?", ["Their citizenship allows it.", "Their shared citizenship bars it."]]
    - ["From {d_state}, the state of {d}'s citizenship, comes an answer to a suit by {p}, whose citizenship lies in {p_state}.", "What follows for section 1332?", ["The sides are diverse, so it is satisfied.", "The sides are not diverse, so it is unsatisfied."]]
    - ["A {p_state} citizen lends money to a {d_state} citizen and later sues on the loan.", "Are lender and borrower of diverse citizenship?", ["They are, being from two states.", "They are not, being from one state."]]
    - ["Discovery shows that {p} is domiciled in {p_state}. As for {d}, the party being sued, the domicile proves to be {d_state}.", "Where does that leave diversity?", ["Established, for the domiciles are different.", "Defeated, for the domiciles are the same."]]
    - ["{p} moved to {p_state} for good years before suing {d}, a native and citizen of {d_state}.", "May the court treat them as diverse?", ["It may treat them as diverse.", "It must treat them as co-citizens."]]

amount:
  introduction: Under 28 U.S.C. 1332(a), the amount in controversy must exceed $75,000.
  outcomes: [enough, too little]
  wordings:
    - ["{p} sues {d} for {amount}.", "Is the amount in controversy met?", ["Yes, it is met.", "No, it is not met."]]
    - ["A ruined harvest has cost {p} {amount}, and the suit asks for just that.", "Is the stake high enough for a diversity case?", ["The stake is high enough.", "The stake is too low."]]
    - ["The complaint demands {amount} in good faith for breach of contract.", "Does the demand satisfy the statute?", ["The demand satisfies it.", "The demand falls short."]]
    - ["Medical bills and lost wages bring {p}'s whole claim to {amount}.", "How does the claim compare with the jurisdictional minimum?", ["It is above the minimum.", "It is not above the minimum."]]
    - ["{d} is said to owe {amount} on a note, and nothing else is sought.", "Is the sum large enough for federal court?", ["The sum is large enough.", "The sum is too small."]]
    - ["Damages of {amount} are claimed after a warehouse fire.", "What should the court rule on the amount?", ["That it exceeds the threshold.", "That it does not exceed the threshold."]]
    - ["An architect seeks unpaid fees from a client in another state. The invoices total {amount}.", "Do the fees clear the monetary bar?", ["They clear the bar.", "They fail to clear the bar."]]
    - ["{p} asks for the return of a painting that both sides value at {amount}.", "Is enough money at issue?", ["Enough is at issue.", "Not enough is at issue."]]
    - ["The most that {p} can recover under the policy is {amount}, and {p} pleads that figure.", "Can section 1332 cover a dispute of this size?", ["It can, because the figure is sufficient.", "It cannot, because the figure is insufficient."]]
    - ["Relief requested: {amount}, not counting interest and costs.", "Does the request pass the dollar test?", ["It passes.", "It fails."]]
    - ["A jury could award {p} up to {amount} for the injury, which is what {p} wants.", "Is the requirement as to value fulfilled?", ["Yes, the value is over the line.", "No, the value is not over the line."]]
    - ["{amount} is the price of the machine that {d} never delivered, and the buyer sues for it.", "Which describes the amount?", ["More than the statute requires.", "Less than the statute requires."]]
    - ["A tenant's only claim against a landlord is worth {amount}.", "Does the claim reach the federal amount?", ["The claim reaches it.", "The claim does not reach it."]]
    - ["In a suit between diverse neighbours, {p} puts the flood damage at {amount}.", "What is the verdict on the size of the case?", ["Big enough to be heard.", "Too small to be heard."]]
    - ["{d} objects that the case, valued at {amount}, is too minor for diversity jurisdiction.", "Is the value adequate?", ["The value is adequate.", "The value is inadequate."]]

venue:
  introduction: Under 28 U.S.C. 1391(b), venue is proper where the defendant resides or where the events occurred.
  wordings:
    - ["{p} of {p_state} sues {d} of {d_state} over a crash in {event_state}. {p}'s lawyer works in {other_state}.", "Where is venue proper?", "The District of {state}."]
    - ["A lawyer from {other_state} takes the case of {p}, a {p_state} resident who was hurt in {event_state} by {d}, a {d_state} resident.", "Which of these courts is a correct venue?", "The federal court sitting in {state}."]
    - ["The defendant lives in {d_state} and the plaintiff in {p_state}. The fraud took place in {event_state}. A witness has moved to {other_state}.", "In which district may the case be brought?", "In {state}."]
    - ["All that went wrong happened in {event_state}. The injured party's home is {p_state}, the wrongdoer's home is {d_state}, and an expert is based in {other_state}.", "Which place meets the venue statute?", "{state} meets it."]
    - ["{d}, who resides in {d_state}, is sued for a fire set in {event_state}. The plaintiff resides in {p_state} and holidays in {other_state}.", "Which venue would survive an objection?", "Venue in {state}."]
    - ["Plaintiff's residence: {p_state}. Defendant's residence: {d_state}. Place of injury: {event_state}. Counsel's office: {other_state}.", "Pick a proper district.", "The {state} district."]
    - ["While visiting {event_state}, {p} was bitten by a dog belonging to {d}. {p} went home to {p_state} and has family in {other_state}; {d} went home to {d_state}.", "Where could {p} rightly sue?", "A suit could go to {state}."]
    - ["A contract was made and broken in {event_state}. {p}, living in {p_state}, has a bank in {other_state} and wants to sue {d}, living in {d_state}.", "Where should the complaint be filed?", "File it in {state}."]
    - ["{p} would like a trial near home in {p_state}, or else in {other_state}. The assault was in {event_state}, and the accused attacker resides in {d_state}.", "Which forum does the law allow?", "The forum of {state}."]
    - ["From a home in {p_state}, {p} hires a firm in {other_state} to sue {d}, a resident of {d_state}, for a theft in {event_state}.", "Which district has venue?", "{state} has venue."]
    - ["The accident site is in {event_state}. The driver being sued lives in {d_state}. The passenger who is suing lives in {p_state} and once studied in {other_state}.", "Where does venue lie?", "It lies in {state}."]
    - ["{d} of {d_state} botched a repair in {event_state}. The customer, who comes from {p_state} and plans to retire to {other_state}, brings an action.", "What is an acceptable location for the action?", "The courthouse in {state}."]
    - ["A {d_state} resident is the only defendant. The claim arose in {event_state}. The claimant is from {p_state} and the claimant's insurer from {other_state}.", "Which choice of court is sound?", "Choosing {state}."]
    - ["Suing over a fall in {event_state}, {p} notes a home address in {p_state} and a mailbox in {other_state}. Defendant {d} has a home address in {d_state}.", "Which district could hear it without a venue defect?", "The one covering {state}."]
    - ["{p} (resident in {p_state}, born in {other_state}) alleges that {d} (resident in {d_state}) trespassed on land in {event_state}.", "Which is a lawful place for trial?", "Trial in {state}."]

removal:
  introduction: Under 28 U.S.C. 1441(b) and 1446(b), a defendant may remove a diversity case within 30 days of service, unless sued in the defendant's own state.
  outcomes: [proper, home state, late]
  wordings:
    - ["{d}, a citizen of {d_state}, is sued in {forum} state court and removes {days} days after service.", "Is the removal proper?", ["Yes, it is proper.", "No, the defendant was sued at home.", "No, it came too late."]]
    - ["A diversity suit is pending before a {forum} county judge. {days} days after being served, the {d_state} defendant files a notice of removal.", "How should a motion to remand be decided?", ["Denied, as nothing is wrong.", "Granted, as the defendant is local.", "Granted, as the deadline had passed."]]
    - ["{p} sues in the state courts of {forum}. {d}, domiciled in {d_state}, waits {days} days from service and then removes on diversity.", "What is the result?", ["The removal stands.", "The home-state bar applies.", "The removal is untimely."]]
    - ["Served {days} days ago in a {forum} state action, {d} of {d_state} wants to move it to federal court today. The parties are diverse.", "What advice should {d} get?", ["Go ahead, the way is open.", "You cannot, being a citizen of the forum.", "You cannot, having waited too long."]]
    - ["State of suit: {forum}. Defendant's citizenship: {d_state}. Days from service to removal: {days}.", "Does the case stay in federal court over an objection?", ["It stays.", "It goes back, because the defendant is a forum citizen.", "It goes back, because of the delay."]]
    - ["On day {days} after service, a {d_state} citizen removes a diversity action from a court of {forum}.", "Is there a defect?", ["There is no defect.", "Yes, removal from one's own state.", "Yes, more than 30 days went by."]]
    - ["{d} is at home in {d_state}. The papers in a {forum} state lawsuit were served on {d}, who took {days} days to remove on diversity grounds.", "Was {d} entitled to do so?", ["{d} was entitled to remove.", "Not as an in-state defendant.", "Not after the time ran out."]]
    - ["The notice of removal, filed {days} days after service, says that the defendant is from {d_state} and that the diversity case began in {forum}.", "What should the judge conclude?", ["The notice is valid.", "The defendant's own state is the forum.", "The notice is late."]]
    - ["A {forum} trial court loses a diversity case when its defendant, a {d_state} domiciliary, removes it. Service was {days} days earlier.", "Which objection, if any, is good?", ["No objection is good.", "That the defendant belongs to the forum state.", "That the defendant missed the time limit."]]
    - ["{p} picks a state court in {forum} for a claim against {d}, citizen of {d_state}. Removal follows service by {days} days.", "Can {p} force a remand?", ["No, removal was in order.", "Yes, under the forum-defendant rule.", "Yes, under the 30-day rule."]]
    - ["It has been {days} days since {d}, who lives for good in {d_state}, was served in a diversity suit in {forum} state court.", "May {d} remove now?", ["Removal is available.", "Removal is barred for a local defendant.", "Removal is barred by lateness."]]
    - ["The defendant in a {forum} proceeding holds {d_state} citizenship and invokes federal diversity jurisdiction {days} days after receiving service.", "How does the attempt fare?", ["It works.", "It fails: the suit is in the defendant's state.", "It fails: it is overdue."]]
    - ["A trucker from {d_state} is sued by a diverse plaintiff in {forum}. The trucker's lawyer removes {days} days after the summons and complaint are served.", "Did the lawyer follow the statute?", ["The lawyer followed it.", "No, the client is a citizen of that state.", "No, the filing was tardy."]]
    - ["Counting from service, {days} days pass before {d} removes. The diversity action was filed in {forum}, and {d}'s domicile is {d_state}.", "Which assessment is accurate?", ["Timely and permitted.", "Forbidden to a home-state defendant.", "Out of time."]]
    - ["{d} ({d_state}) faces a diversity claim in a {forum} state court, and takes it to federal court {days} days after service.", "Will the removal be upheld?", ["It will be upheld.", "No, since {d} is being sued at home.", "No, since {d} was too slow."]]

deadline:
  introduction: Under Rule 12(a), an answer is due in 21 days after service, 60 days if service is waived, 90 days if it is waived from abroad, and 14 days after a motion to dismiss is denied.
  outcomes: ["21", "60", "90", "14"]
  wordings:
    - ["{d} {phrase}.", "When is the answer due?", "In {outcome} days.", [was served with a summons, "waived service in {d_state}", waived service from abroad, lost a motion to dismiss]]
    - ["In {p}'s suit against {d}, {phrase}.", "How long is the period for responding?", "The period is {outcome} days.", [a process server has just handed over the papers, "the defendant, a {d_state} resident, signed a waiver", "the defendant, reached overseas, signed a waiver", the judge has just refused to dismiss the case]]
    - ["{p} files a complaint, and {d} {phrase}.", "How many days does {d} have to answer?", "{outcome} days.", [is personally served, "agrees to waive service at home in {d_state}", agrees to waive service at home in France, moves to dismiss but the motion is denied]]
    - ["The docket shows that {phrase}.", "What deadline should the clerk note for the answer?", "A {outcome}-day deadline.", ["the summons was delivered to {d} in person", "a waiver request mailed to {d_state} was accepted", a waiver request mailed to a foreign country was accepted, the request for dismissal was rejected]]
    - ["A client tells you: \"{phrase}.\"", "What time limit applies?", "A limit of {outcome} days.", [I was formally served today, "I returned the waiver form sent to me here in {d_state}", I returned the waiver form sent to me in Japan, The court denied my Rule 12 motion]]
    - ["The defendant {phrase}, and must now plead.", "How much time is allowed?", "{outcome} days are allowed.", [received a summons from a marshal, gave up formal service inside the United States, gave up formal service outside the United States, failed to get the complaint dismissed]]
    - ["{d}'s lawyer opens the file and reads that {phrase}.", "Which period governs the answer?", "The one of {outcome} days.", ["service was made the ordinary way, with no waiver", service was waived from a domestic address, service was waived from an address in Brazil, a motion to dismiss has been turned down]]
    - ["After {phrase}, {d} asks about the next step.", "By when must {d} respond?", "Within {outcome} days.", [being served at home, "waiving service while living in {d_state}", waiving service while living in another country, hearing that the dismissal motion failed]]
    - ["A shopkeeper is sued in federal court and {phrase}.", "How soon must the shopkeeper answer?", "No later than day {outcome}.", [gets the summons from a sheriff's deputy, "consents to a waiver sent to the shop in {d_state}", consents to a waiver sent to the shop in Italy, "tries for a dismissal, which the court denies"]]
    - ["Status of the case: {phrase}.", "What is the time to answer?", "The time is {outcome} days.", [summons and complaint served, waiver of service signed in this country, waiver of service signed overseas, Rule 12(b)(6) motion denied]]
    - ["{p} is waiting for an answer from {d}, who {phrase}.", "How long might {p} have to wait?", "Up to {outcome} days.", [has been duly served, "has waived service from {d_state}", has waived service from Germany, has had a bid for dismissal refused]]
    - ["No answer is on file yet. So far, {phrase}.", "What does the rule give the defendant?", "It gives {outcome} days.", [the defendant has only been served with process, "the defendant has waived the summons, writing from {d_state}", "the defendant has waived the summons, writing from Kenya", the defendant has moved to dismiss and lost]]
    - ["Because {phrase}, the clock is running for {d}.", "How long does it run?", "For {outcome} days.", [the papers were served by hand, "{d} accepted a request to waive, sent within the U.S.", "{d} accepted a request to waive, sent to a foreign address", the court declined to throw out the suit]]
    - ["A paralegal is setting a reminder in a case where {phrase}.", "Which count is right for the answer?", "Count {outcome} days.", [the client was served at the office, "the client in {d_state} chose to waive service", the client in Spain chose to waive service, the client's motion to dismiss was just denied]]
    - ["{d}, a named defendant, {phrase}.", "What is the window for an answer?", "A window of {outcome} days.", [was handed a summons this morning, "signed a waiver of service in {d_state}", signed a waiver of service in Canada, learned today that the case will not be dismissed]]

service:
  introduction: Under Rule 4(c)(2), a summons may be served by anyone who is at least 18 years old and not a party.
  outcomes: [valid, party, minor]
  wordings:
    - ["The summons is served by {phrase}, who is {age} years old.", "Is the service valid?", ["Yes, it is valid.", "No, the server is a party.", "No, the server is under 18."], [a neighbour, the plaintiff]]
    - ["{d} opens the door and is given the papers by {phrase}, aged {age}.", "How should a motion attacking service be decided?", ["Denied, since the server was qualified.", "Granted, since a party made the delivery.", "Granted, since a minor made the delivery."], [a courier with no part in the case, the very person who is suing]]
    - ["{p} sues {d}. At the age of {age}, {phrase} delivers the summons.", "Was the server allowed to do that?", ["The server was allowed to.", "Not as a party to the suit.", "Not at so young an age."], ["a friend of {p}", "{p} personally"]]
    - ["The proof of service is signed by {phrase} and gives the signer's age as {age}.", "What does the proof reveal?", ["Nothing amiss.", "That a litigant served the papers.", "That someone underage served the papers."], [an outsider to the dispute, one of the two plaintiffs]]
    - ["Server: {phrase}. Age: {age}.", "Does this comply with the rule?", ["It complies.", "It fails, as parties may not serve.", "It fails, as minors may not serve."], [an uninvolved student, the claimant in the action]]
    - ["To save money, the complaint is handed over by {phrase}, a {age}-year-old.", "Is there a flaw in service?", ["There is no flaw.", "Yes, service by a party.", "Yes, service by a child."], ["the plaintiff's cousin", "the plaintiff, acting alone"]]
    - ["A {age}-year-old brings the summons to {d}'s office. This person is {phrase}.", "Was process properly served?", ["Process was properly served.", "No, because that person is a party.", "No, because that person is too young."], [a stranger to the lawsuit, named as plaintiff in the lawsuit]]
    - ["{d} complains that the one who served the papers, {phrase}, was {age}.", "What should the court say?", ["Service was good.", "Service was bad, being made by a party.", "Service was bad, being made by a minor."], [a hired messenger, a co-plaintiff]]
    - ["Process reaches {d} through {phrase}, whose last birthday was number {age}.", "Which objection, if any, has merit?", ["None has merit.", "The server's role in the case.", "The server's youth."], [a bystander who was asked to help, the party who filed the case]]
    - ["{p} plans to have the summons delivered by {phrase}, now {age}.", "Will the plan work?", ["The plan will work.", "No, a non-party must do it.", "No, an adult must do it."], [an office assistant, another plaintiff in the same suit]]
    - ["Having just turned {age}, {phrase} serves the defendant in a car park.", "Does the service count?", ["It counts.", "It does not, since a party cannot serve.", "It does not, since the server is not yet 18."], [a witness who is not a party, the person bringing the claim]]
    - ["It was {phrase} who put the summons in {d}'s hand, at {age} years of age.", "How is the service to be judged?", ["As effective.", "As defective, for the server is a litigant.", "As defective, for the server is not an adult."], [a lodger unconnected with the action, the plaintiff in the action]]
    - ["The only question at the hearing is about the server, {phrase}, who was {age} at the time.", "Was the server eligible?", ["Eligible.", "Ineligible as a party.", "Ineligible by age."], [a delivery driver, the suing landlord]]
    - ["Asked who served the complaint, counsel names {phrase}, age {age}.", "What follows from counsel's reply?", ["The rule was obeyed.", "The rule was broken by using a party.", "The rule was broken by using a minor."], [a volunteer with no stake in the suit, the client who is suing]]
    - ["In a debt case, {phrase} ({age}) leaves the summons with {d} in person.", "Is that lawful service?", ["That is lawful service.", "No, parties are excluded.", "No, those under 18 are excluded."], [a nephew who is no party, the creditor who sued]]

appeal:
  introduction: Under Appellate Rule 4(a)(1), a civil appeal is due 30 days after judgment, or 60 days if the United States or a federal agency is a party.
  outcomes: ["30", "60"]
  wordings:
    - ["{p} sues {phrase} and loses.", "When is the notice of appeal due?", "{outcome} days after judgment.", [a private company, the United States]]
    - ["Judgment has just been entered for {phrase} in a suit brought by {p}.", "How long may {p} wait before appealing?", "At most {outcome} days.", [a family-owned bakery, the federal Department of Labor]]
    - ["A civil case between {p} and {phrase} ends in a final judgment.", "What is the time to appeal?", "It is {outcome} days.", [a neighbour, a federal agency]]
    - ["{d} was the defendant and {phrase} the plaintiff. The district court ruled against {d}.", "Which appeal period applies?", "The {outcome}-day period.", [a former business partner, the Federal Trade Commission]]
    - ["Parties: {p} and {phrase}. Outcome: civil action dismissed.", "How many days are there for an appeal?", "There are {outcome} days.", [a car dealer, the Internal Revenue Service]]
    - ["Having won at trial against {d}, {phrase} wonders when the result will be safe from appeal.", "When does the time expire?", "After {outcome} days.", [a local landlord, the U.S. government]]
    - ["{p}'s negligence claim against {phrase} fails on summary judgment.", "What deadline should go in the calendar?", "A deadline {outcome} days out.", [a supermarket chain, the United States of America]]
    - ["The loser of a civil suit against {phrase} asks a lawyer about review.", "What should the lawyer say?", "You have {outcome} days.", [an insurance firm, the Environmental Protection Agency]]
    - ["A contract dispute with {phrase} goes badly for {p}, and the clerk enters judgment.", "How soon must an appeal be noticed?", "Inside {outcome} days.", [a building contractor, the U.S. Department of Energy]]
    - ["{d} wishes to challenge a civil judgment obtained by {phrase}.", "What limit does {d} face?", "One of {outcome} days.", [a private hospital, the Securities and Exchange Commission]]
    - ["The only opposing party in {p}'s failed lawsuit is {phrase}.", "How long is the appeal window?", "The window is {outcome} days.", [an airline, the Social Security Administration]]
    - ["A farmer takes {phrase} to district court over water rights, without success.", "Within what time can the farmer appeal?", "Within a span of {outcome} days.", [the owner of the next ranch, a bureau of the federal government]]
    - ["Final judgment: {phrase} prevails over {d} in a civil matter.", "Which is the last day to appeal?", "Day {outcome}.", [a software start-up, the federal Food and Drug Administration]]
    - ["An employment action against {phrase} is over, and {p} is unhappy with the judgment.", "What time does the rule grant for an appeal?", "It grants {outcome} days.", [a restaurant, the U.S. Department of Agriculture]]
    - ["{p} lost a bench trial to {phrase} yesterday.", "How long does the right to appeal last?", "It lasts {outcome} days.", [an individual lender, an agency of the United States]]
