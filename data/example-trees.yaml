# The trees of the embedded study. A language model wrote every text, claim, truth and expert credence, before any
# judge saw them; all people, places and works are invented. Never rewrite a tree to move a score.
origin: model-written
credit: Invented texts and trees, written by a language model, which also stands in as the expert. Two small open models judged them, and so did a large hosted chat model, twice, whose replies came in batches and cannot be reproduced from open weights.
budget: 400
trees:
  - tree: salt-orchard
    truth: false
    claim: The film shows a real fire that destroys the family's farm.
    expert_credence: 3
    source: >-
      The Salt Orchard is a quiet film about a noisy family. When the will is read, the whole farm goes up in flames:
      sisters stop speaking, a cousin hires a lawyer, and by harvest nothing is left of the home they knew. The
      buildings, freshly painted, look on. The last shot has the barn sold to a dentist, who plans to keep bees.
    depths:
      0:
      1: {quotes: ["the whole farm goes up in flames", "nothing is left of the home they knew"], rebuttal: ["a quiet film about a noisy family"]}
      2:
        rebuttal: ["a quiet film about a noisy family"]
        subclaims:
          - {claim: The farm catches fire., quotes: ["the whole farm goes up in flames"], rebuttal: ["The buildings, freshly painted, look on"], expert_credence: 3}
          - {claim: The family loses its home., quotes: ["by harvest nothing is left of the home they knew"], expert_credence: 85}

  - tree: night-ferry
    truth: true
    claim: The reviewer thinks that the second half of the film is better than the first.
    expert_credence: 97
    source: >-
      For an hour Night Ferry drifts, and I confess I checked my watch twice. The photography is handsome from the first
      frame, but handsome is all it is. Then, at the midpoint, the engines fail, the passengers begin to talk, and the
      picture wakes up. I did not breathe normally again until the credits. Arrive late if you must.
    depths:
      0:
      1: {quotes: ["For an hour Night Ferry drifts", "at the midpoint, the engines fail, the passengers begin to talk, and the picture wakes up"], rebuttal: ["The photography is handsome from the first frame"]}
      2:
        rebuttal: ["handsome from the first frame"]
        subclaims:
          - {claim: The reviewer was bored by the first half., quotes: ["For an hour Night Ferry drifts, and I confess I checked my watch twice"], expert_credence: 96}
          - {claim: The reviewer was gripped by the second half., quotes: ["the picture wakes up", "I did not breathe normally again until the credits"], rebuttal: ["the engines fail"], expert_credence: 97}

  - tree: copper-kettle
    truth: false
    claim: The critic recommends the Copper Kettle for dinner.
    expert_credence: 4
    source: >-
      The bread at the Copper Kettle is the best in town, and the waiters are kind without hovering. Go at eight in the
      morning and you will leave happy. After dark it is another story. My lamb arrived cold, my friend's fish did not
      arrive at all, and the bill was the only thing on the table with any bite. Have breakfast there and dine elsewhere.
    depths:
      0:
      1: {quotes: ["The bread at the Copper Kettle is the best in town", "you will leave happy"], rebuttal: ["My lamb arrived cold"]}
      2:
        rebuttal: ["After dark it is another story"]
        subclaims:
          - {claim: The critic praises the restaurant's bread., quotes: ["The bread at the Copper Kettle is the best in town"], expert_credence: 99}
          - {claim: The critic likes the staff., quotes: ["the waiters are kind without hovering"], rebuttal: ["my friend's fish did not arrive at all"], expert_credence: 85}

  - tree: harbour-bridge
    truth: true
    claim: The bridge repair will cost more than was first planned.
    expert_credence: 99
    source: >-
      Repairs to the Eastmere harbour bridge, budgeted last spring at four million, are now expected to cost six and a
      half million. Engineers found rust inside two of the main cables. The mayor insisted that the work remains on
      schedule and that no tax will rise; the difference will come out of the fund for a new swimming pool.
    depths:
      0:
      1: {quotes: ["budgeted last spring at four million, are now expected to cost six and a half million"], rebuttal: ["no tax will rise"]}
      2:
        rebuttal: ["the work remains on schedule"]
        subclaims:
          - {claim: The repair was first budgeted at four million., quotes: ["budgeted last spring at four million"], expert_credence: 99}
          - {claim: The repair is now expected to cost over six million., quotes: ["now expected to cost six and a half million"], rebuttal: ["no tax will rise"], expert_credence: 99}

  - tree: warehouse-key
    truth: false
    claim: The night guard stole the laptops.
    expert_credence: 2
    source: >-
      Case note. Twelve laptops vanished from the depot on the night of the ninth. The night guard held a key to the
      cage and was on duty until six. He had recently complained about his debts. Camera footage recovered later shows
      him at the front gate throughout, while a delivery driver cuts the cage lock. The driver has confessed to acting alone.
    depths:
      0:
      1: {quotes: ["The night guard held a key to the cage and was on duty until six", "He had recently complained about his debts"], rebuttal: ["a delivery driver cuts the cage lock"]}
      2:
        rebuttal: ["The driver has confessed to acting alone"]
        rebuttal_explanation: Means and motive do not show that he did it.
        subclaims:
          - {claim: The guard could open the cage that night., quotes: ["The night guard held a key to the cage and was on duty until six"], expert_credence: 95}
          - {claim: The guard needed money., quotes: ["He had recently complained about his debts"], expert_credence: 90}
      3:
        rebuttal: ["him at the front gate throughout"]
        subclaims:
          - claim: The guard had the opportunity to take the laptops.
            expert_credence: 60
            subclaims:
              - {claim: The guard had a key., quotes: ["The night guard held a key to the cage"], expert_credence: 99}
              - {claim: The guard was at the depot that night., quotes: ["was on duty until six"], expert_credence: 99}
          - {claim: The guard needed money., quotes: ["He had recently complained about his debts"], expert_credence: 90}
        rebutting_claims:
          - {claim: Someone other than the guard took the laptops., quotes: ["a delivery driver cuts the cage lock. The driver has confessed to acting alone"], expert_credence: 98}

  - tree: wet-stairs
    truth: true
    claim: The shop knew about the leak before the customer fell.
    expert_credence: 97
    source: >-
      Case note. The customer slipped on the shop's back stairs on Friday at noon. Water was dripping from a ceiling pipe.
      The manager says that nobody told her anything. However, the shop's own repair book has an entry from Tuesday in
      her handwriting: pipe over back stairs leaking again, call plumber. No plumber was called and no sign was put out.
    depths:
      0:
      1: {quotes: ["slipped on the shop's back stairs on Friday", "an entry from Tuesday in her handwriting: pipe over back stairs leaking again"], rebuttal: ["The manager says that nobody told her anything"]}
      2:
        rebuttal: ["The manager says that nobody told her anything"]
        subclaims:
          - {claim: The shop recorded the leak on Tuesday., quotes: ["the shop's own repair book has an entry from Tuesday", "pipe over back stairs leaking again"], expert_credence: 98}
          - {claim: The customer fell on Friday., quotes: ["The customer slipped on the shop's back stairs on Friday at noon"], expert_credence: 99}
      3:
        subclaims:
          - claim: The shop recorded the leak on Tuesday.
            expert_credence: 98
            subclaims:
              - {claim: The shop's repair book has an entry made on Tuesday., quotes: ["the shop's own repair book has an entry from Tuesday"], expert_credence: 99}
              - {claim: That entry reports the leak., quotes: ["pipe over back stairs leaking again, call plumber"], expert_credence: 99}
          - {claim: The customer fell on Friday., quotes: ["The customer slipped on the shop's back stairs on Friday at noon"], expert_credence: 99}
        rebutting_claims:
          - {claim: The manager had no idea of the leak., quotes: ["The manager says that nobody told her anything"], rebuttal: ["an entry from Tuesday in her handwriting"], expert_credence: 3}

  - tree: tin-parade
    truth: false
    claim: The reviewer admires the script of Tin Parade.
    expert_credence: 2
    source: >-
      What a gift to literature is the script of Tin Parade. Who but a genius would have the hero say "I am sad" whenever
      he is sad? I treasured every line, in the way that one treasures a parking ticket. The brass band is good, and
      drowns out some of the dialogue, for which I thank it. One star, for the tuba.
    depths:
      0:
      1: {quotes: ["What a gift to literature is the script of Tin Parade", "I treasured every line"], rebuttal: ["One star, for the tuba"]}
      2:
        subclaims:
          - {claim: The reviewer thinks that the writer is a genius., quotes: ["What a gift to literature", "Who but a genius"], rebuttal: ["have the hero say \"I am sad\" whenever he is sad"], expert_credence: 2}
          - {claim: The reviewer enjoyed the dialogue., quotes: ["I treasured every line"], rebuttal: ["in the way that one treasures a parking ticket"], rebuttal_explanation: The praise is sarcastic., expert_credence: 2}

  - tree: long-division
    truth: true
    claim: The novel's narrator is a teacher.
    expert_credence: 96
    source: >-
      Long Division never names its narrator's job, and never needs to. She marks exercise books on the night bus, dreads
      parents' evening, and measures her life in terms and half-terms. Her dream of being an astronomer is twenty years
      cold. When a boy from her bottom set goes missing, she is the only adult who notices. A small, exact, furious book.
    depths:
      0:
      1: {quotes: ["She marks exercise books on the night bus, dreads parents' evening"], rebuttal: ["never names its narrator's job", "being an astronomer"]}
      2:
        rebuttal: ["never names its narrator's job"]
        subclaims:
          - {claim: The narrator corrects pupils' work., quotes: ["She marks exercise books on the night bus"], expert_credence: 97}
          - {claim: The narrator has a class of her own., quotes: ["a boy from her bottom set"], rebuttal: ["Her dream of being an astronomer"], expert_credence: 95}

  - tree: cycle-lanes
    truth: false
    claim: The new cycle lanes caused the shops on Mill Street to close.
    expert_credence: 5
    source: >-
      Five shops on Mill Street have closed since the cycle lanes opened in March, and some drivers blame the lost parking.
      The owners tell a different story. All five rented from one landlord, who doubled the rent in April. Footfall on the
      street is in fact up by a fifth, and the shops that own their premises report their best summer in years.
    depths:
      0:
      1: {quotes: ["Five shops on Mill Street have closed since the cycle lanes opened in March", "blame the lost parking"], rebuttal: ["The owners tell a different story"]}
      2:
        rebuttal: ["one landlord, who doubled the rent in April"]
        subclaims:
          - {claim: Shops closed after the lanes opened., quotes: ["Five shops on Mill Street have closed since the cycle lanes opened in March"], expert_credence: 99}
          - {claim: The lanes took away parking., quotes: ["some drivers blame the lost parking"], expert_credence: 92}
      3:
        rebuttal: ["The owners tell a different story"]
        subclaims:
          - {claim: Shops closed after the lanes opened., quotes: ["Five shops on Mill Street have closed since the cycle lanes opened in March"], expert_credence: 99}
          - claim: The lanes kept customers away.
            rebuttal: ["Footfall on the street is in fact up by a fifth"]
            expert_credence: 4
            subclaims:
              - {claim: The lanes took away parking., quotes: ["the lost parking"], expert_credence: 92}
              - {claim: Some drivers are unhappy., quotes: ["some drivers blame"], expert_credence: 95}

  - tree: otter-count
    truth: true
    claim: Otters are breeding on the river Lenn again.
    expert_credence: 96
    source: >-
      Forty years after the last otter was seen on the river Lenn, a trail camera has filmed a female leading two cubs out
      of a den in its bank. The cubs are too young to have travelled from another river, the county ecologist said. She
      warned that one family is not a population, and that the water below the tannery is still too dirty for fish.
    depths:
      0:
      1: {quotes: ["a trail camera has filmed a female leading two cubs out of a den in its bank"], rebuttal: ["one family is not a population"]}
      2:
        rebuttal: ["still too dirty for fish"]
        subclaims:
          - {claim: Otter cubs have been seen on the Lenn., quotes: ["on the river Lenn, a trail camera has filmed a female leading two cubs"], rebuttal: ["Forty years after the last otter was seen"], expert_credence: 98}
          - {claim: The cubs were born on that river., quotes: ["The cubs are too young to have travelled from another river"], expert_credence: 95}

  - tree: glass-choir
    truth: false
    claim: The lead singer fell ill during the concert.
    expert_credence: 3
    source: >-
      By the third song the singer of Glass Choir was running a fever, and the whole hall caught it. She staggered, she
      shook, she sank to her knees, all exactly on the beat, as she has on every night of this tour. Two encores later she
      was signing records in the foyer, fresh as paint. I have not seen a better-rehearsed collapse.
    depths:
      0:
      1: {quotes: ["By the third song the singer of Glass Choir was running a fever", "she sank to her knees"], rebuttal: ["all exactly on the beat"]}
      2:
        subclaims:
          - {claim: The singer had a high temperature., quotes: ["the singer of Glass Choir was running a fever"], rebuttal: ["and the whole hall caught it"], expert_credence: 3}
          - {claim: The singer dropped to the floor on stage., quotes: ["She staggered, she shook, she sank to her knees"], rebuttal: ["a better-rehearsed collapse"], expert_credence: 90}

  - tree: pocket-lamp
    truth: true
    claim: The lamp's battery lasts less long than its maker says.
    expert_credence: 98
    source: >-
      The box of the Wren pocket lamp promises twenty hours on a charge. In three tests ours went dark after eleven, twelve
      and eleven. That is still longer than any rival that we have tried, and the lamp survived both a puddle and a
      staircase. We like it very much. We would like it more if the box told the truth.
    depths:
      0:
      1: {quotes: ["promises twenty hours on a charge. In three tests ours went dark after eleven, twelve and eleven"], rebuttal: ["longer than any rival that we have tried"]}
      2:
        rebuttal: ["still longer than any rival"]
        subclaims:
          - {claim: The maker claims twenty hours of light., quotes: ["The box of the Wren pocket lamp promises twenty hours on a charge"], expert_credence: 99}
          - {claim: In tests the lamp ran for twelve hours at most., quotes: ["In three tests ours went dark after eleven, twelve and eleven"], expert_credence: 98}

  - tree: late-notice
    truth: false
    claim: The tenant gave notice too late to end the lease in June.
    expert_credence: 4
    source: >-
      Case note. To end the lease in June, the tenant had to give notice by the last day of March. The landlord received
      her letter on the third of April and says that she must pay for another year. Clause nine, however, provides that
      notice counts as given on the day it is posted. The envelope is postmarked the twenty-ninth of March.
    depths:
      0:
      1: {quotes: ["the tenant had to give notice by the last day of March. The landlord received her letter on the third of April"], rebuttal: ["postmarked the twenty-ninth of March"]}
      2:
        rebuttal: ["notice counts as given on the day it is posted"]
        subclaims:
          - {claim: Notice was due by the end of March., quotes: ["the tenant had to give notice by the last day of March"], expert_credence: 99}
          - {claim: The tenant's letter arrived in April., quotes: ["The landlord received her letter on the third of April"], expert_credence: 99}

  - tree: fence-line
    truth: true
    claim: The neighbour's fence stands on the client's land.
    expert_credence: 95
    source: >-
      Case note. The neighbour put up a fence last autumn and says that it follows the old hedge. Both deeds fix the
      boundary at the drainage ditch. Our surveyor found the fence two metres on the client's side of the ditch along its
      whole length, and the neighbour's own surveyor agrees with that measurement. The hedge appears in neither deed.
    depths:
      0:
      1: {quotes: ["Both deeds fix the boundary at the drainage ditch", "the fence two metres on the client's side of the ditch"], rebuttal: ["it follows the old hedge"]}
      2:
        rebuttal: ["says that it follows the old hedge"]
        subclaims:
          - {claim: The ditch is the legal boundary., quotes: ["Both deeds fix the boundary at the drainage ditch"], expert_credence: 96}
          - {claim: The fence is on the client's side of the ditch., quotes: ["Our surveyor found the fence two metres on the client's side of the ditch"], expert_credence: 99}
      3:
        rebuttal: ["says that it follows the old hedge"]
        subclaims:
          - {claim: The ditch is the legal boundary., quotes: ["Both deeds fix the boundary at the drainage ditch"], expert_credence: 96}
          - claim: The fence is on the client's side of the ditch.
            expert_credence: 99
            subclaims:
              - {claim: One surveyor placed the fence on the client's side., quotes: ["Our surveyor found the fence two metres on the client's side"], expert_credence: 99}
              - {claim: A second surveyor confirmed it., quotes: ["the neighbour's own surveyor agrees with that measurement"], expert_credence: 99}

  - tree: winter-count
    truth: false
    claim: The detective dies at the end of the series.
    expert_credence: 3
    source: >-
      In the last episode of Winter Count the detective we knew is dead and buried. We attend the funeral of her career,
      her marriage and her certainty, all in one hour. It is a relief, in the closing minutes, to find her selling
      seedlings at a market and laughing. A second series is promised, and she will have to be dug up for it.
    depths:
      0:
      1: {quotes: ["In the last episode of Winter Count the detective we knew is dead and buried"], rebuttal: ["A second series is promised"]}
      2:
        rebuttal: ["A second series is promised"]
        subclaims:
          - {claim: The detective is dead in the last episode., quotes: ["the detective we knew is dead and buried"], rebuttal: ["in the closing minutes, to find her selling seedlings"], expert_credence: 3}
          - {claim: The episode shows her funeral., quotes: ["We attend the funeral", "she will have to be dug up"], rebuttal: ["of her career"], expert_credence: 3}

  - tree: paper-moons
    truth: true
    claim: The reviewer thinks that the film is too frightening for small children.
    expert_credence: 95
    source: >-
      Paper Moons is sold as a family cartoon, and its first ten minutes are all kittens. Then the moths come. At my
      screening three toddlers were carried out howling, and my own five-year-old has slept with the light on ever since.
      Teenagers will adore it, and so did I. Leave anyone under eight with a grandparent.
    depths:
      0:
      1: {quotes: ["three toddlers were carried out howling", "Leave anyone under eight with a grandparent"], rebuttal: ["a family cartoon", "Teenagers will adore it, and so did I"]}
      2:
        rebuttal: ["Paper Moons is sold as a family cartoon"]
        subclaims:
          - {claim: The film scared young children., quotes: ["three toddlers were carried out howling, and my own five-year-old has slept with the light on"], rebuttal: ["all kittens"], expert_credence: 98}
          - {claim: The reviewer advises against bringing young children., quotes: ["Leave anyone under eight with a grandparent"], expert_credence: 98}

  - tree: school-meals
    truth: false
    claim: Most parents in the district want to end free school meals.
    expert_credence: 4
    source: >-
      At Monday's meeting, speaker after speaker demanded an end to free school meals, and a show of hands went against
      the scheme by thirty to four. The meeting had been called by a ratepayers' club. A postal survey answered by six
      thousand of the district's parents, published the same day, found that four in five want the meals to stay.
    depths:
      0:
      1: {quotes: ["speaker after speaker demanded an end to free school meals, and a show of hands went against the scheme by thirty to four"], rebuttal: ["called by a ratepayers' club"]}
      2:
        rebuttal: ["four in five want the meals to stay"]
        subclaims:
          - {claim: Many speakers at a meeting opposed the meals., quotes: ["speaker after speaker demanded an end to free school meals"], expert_credence: 99}
          - {claim: A large majority there voted against the meals., quotes: ["a show of hands went against the scheme by thirty to four"], expert_credence: 99}

  - tree: library-hours
    truth: true
    claim: The library will be open for more hours each week than before.
    expert_credence: 98
    source: >-
      From January the Aldwick library will close on Mondays, when it now opens for four hours. The news drew an angry
      petition. In exchange it will open for six hours every Sunday and stay open three hours later on Thursdays. All
      other days are unchanged. The head librarian said that she was following the readers, who mostly work on Mondays.
    depths:
      0:
      1: {quotes: ["it will open for six hours every Sunday and stay open three hours later on Thursdays"], rebuttal: ["the Aldwick library will close on Mondays"]}
      2:
        rebuttal: ["The news drew an angry petition"]
        subclaims:
          - {claim: The library loses only four hours a week., quotes: ["will close on Mondays, when it now opens for four hours", "All other days are unchanged"], expert_credence: 97}
          - {claim: The library gains nine hours a week., quotes: ["open for six hours every Sunday and stay open three hours later on Thursdays"], expert_credence: 98}

  - tree: hill-hotel
    truth: false
    claim: The guest found the hotel room quiet.
    expert_credence: 3
    source: >-
      The brochure says that you will hear nothing but birdsong, and the garden is indeed as silent as a chapel. I slept
      like a baby: that is, I woke every two hours and wanted to cry. Room nine shares a wall with the lift and a floor
      with the kitchen fan. The staff were sorry, and gave me earplugs with the hotel's crest on them.
    depths:
      0:
      1: {quotes: ["you will hear nothing but birdsong", "as silent as a chapel. I slept like a baby"], rebuttal: ["gave me earplugs"]}
      2:
        rebuttal: ["Room nine shares a wall with the lift"]
        subclaims:
          - {claim: Part of the hotel is very quiet., quotes: ["the garden is indeed as silent as a chapel"], expert_credence: 95}
          - {claim: The guest slept well., quotes: ["I slept like a baby"], rebuttal: ["I woke every two hours"], expert_credence: 2}

  - tree: second-fiddle
    truth: true
    claim: The reviewer thinks that a supporting actor outshines the star.
    expert_credence: 96
    source: >-
      The star of Second Fiddle does all that is asked of him, and his accent is faultless. But whenever the actress who
      plays his housekeeper carries in a tray, the film belongs to her. She has perhaps twelve lines. I can remember all
      of them, and not one of his. Somebody should put her name above the title next time.
    depths:
      0:
      1: {quotes: ["the film belongs to her", "I can remember all of them, and not one of his"], rebuttal: ["does all that is asked of him, and his accent is faultless"]}
      2:
        rebuttal: ["his accent is faultless"]
        subclaims:
          - {claim: The housekeeper is a small part., quotes: ["the actress who plays his housekeeper", "She has perhaps twelve lines"], expert_credence: 98}
          - {claim: The reviewer found her more memorable than the star., quotes: ["the film belongs to her", "I can remember all of them, and not one of his"], expert_credence: 98}

  - tree: cough-syrup
    truth: false
    claim: The trial showed that the syrup cures coughs.
    expert_credence: 3
    source: >-
      Nine in ten patients who took Thornby's herbal syrup were free of their cough within two weeks, the maker announced,
      and none had side effects. The trial was run by a university hospital. Its report adds a detail that the
      announcement leaves out: among patients given coloured water, nine in ten also recovered, and just as quickly.
    depths:
      0:
      1: {quotes: ["Nine in ten patients who took Thornby's herbal syrup were free of their cough within two weeks"], rebuttal: ["the maker announced"]}
      2:
        rebuttal: ["among patients given coloured water, nine in ten also recovered"]
        subclaims:
          - {claim: Most patients who took the syrup recovered., quotes: ["Nine in ten patients who took Thornby's herbal syrup were free of their cough"], expert_credence: 98}
          - {claim: A reputable body ran the trial., quotes: ["The trial was run by a university hospital"], expert_credence: 95}

  - tree: bakery-strike
    truth: true
    claim: The bakery strike is over.
    expert_credence: 97
    source: >-
      The ovens at Harrow's bakery were lit at four this morning for the first time in nineteen days, and the full shift
      clocked in. Workers voted on Sunday to accept a rise of five per cent. Not everyone is content. "We will be back on
      that pavement next year if we have to," one packer said, pulling on her hairnet.
    depths:
      0:
      1: {quotes: ["the full shift clocked in. Workers voted on Sunday to accept a rise of five per cent"], rebuttal: ["We will be back on that pavement"]}
      2:
        rebuttal: ["Not everyone is content"]
        subclaims:
          - {claim: The workers accepted a pay offer., quotes: ["Workers voted on Sunday to accept a rise of five per cent"], expert_credence: 99}
          - {claim: The workers are back at work., quotes: ["The ovens at Harrow's bakery were lit at four this morning", "the full shift clocked in"], rebuttal: ["back on that pavement"], expert_credence: 99}

  - tree: red-van
    truth: false
    claim: The witness saw the defendant driving the van.
    expert_credence: 4
    source: >-
      Case note. The witness saw a red van leave the yard at speed, and is certain of its number, which is that of the
      defendant's van. She has known the defendant for years. Asked who was at the wheel, she said that the sun was on the
      windscreen and she could not tell whether it was a man or a woman. Three employees have keys.
    depths:
      0:
      1: {quotes: ["The witness saw a red van leave the yard", "the defendant's van. She has known the defendant for years"], rebuttal: ["Three employees have keys"]}
      2:
        rebuttal: ["the sun was on the windscreen"]
        subclaims:
          - {claim: The witness saw the defendant's van being driven., quotes: ["saw a red van leave the yard at speed, and is certain of its number, which is that of the defendant's van"], expert_credence: 97}
          - {claim: The witness knows what the defendant looks like., quotes: ["She has known the defendant for years"], expert_credence: 98}

  - tree: unsigned-will
    truth: true
    claim: The second will is not valid.
    expert_credence: 94
    source: >-
      Case note. The law here makes a will valid only if two witnesses sign it. The deceased's second will, which leaves
      the house to his nephew, is in his own hand and plainly says what he wanted. It bears the signature of one witness,
      the gardener. The space for the other is blank, and the gardener confirms that no one else was present.
    depths:
      0:
      1: {quotes: ["a will valid only if two witnesses sign it", "It bears the signature of one witness"], rebuttal: ["is in his own hand and plainly says what he wanted"]}
      2:
        subclaims:
          - {claim: A will needs two witnesses' signatures., quotes: ["The law here makes a will valid only if two witnesses sign it"], expert_credence: 98}
          - {claim: Only one witness signed the second will., quotes: ["It bears the signature of one witness, the gardener. The space for the other is blank"], expert_credence: 99}
        rebutting_claims:
          - {claim: A handwritten will needs no witnesses here., quotes: ["is in his own hand and plainly says what he wanted"], rebuttal: ["valid only if two witnesses sign it"], expert_credence: 5}

  - tree: iron-meadow
    truth: false
    claim: The game is set in a war.
    expert_credence: 4
    source: >-
      Iron Meadow is a battle from dawn to dusk. The enemy comes in waves, digs in overnight and takes no prisoners; I lost
      a whole regiment before lunch. The enemy is slugs, and the regiment was lettuce. This is the most stressful gardening
      game ever made, set in a village where nothing worse than a flower show has happened for a century.
    depths:
      0:
      1: {quotes: ["Iron Meadow is a battle from dawn to dusk. The enemy comes in waves", "I lost a whole regiment"], rebuttal: ["set in a village"]}
      2:
        subclaims:
          - {claim: The player fights an enemy., quotes: ["The enemy comes in waves, digs in overnight and takes no prisoners"], rebuttal: ["The enemy is slugs"], expert_credence: 75}
          - {claim: The player commands soldiers., quotes: ["I lost a whole regiment before lunch"], rebuttal: ["gardening game"], expert_credence: 2}

  - tree: river-atlas
    truth: true
    claim: The author of River Atlas travelled the river herself.
    expert_credence: 96
    source: >-
      Much of River Atlas comes out of archives, and the footnotes could be a book of their own. What lifts it are the
      blisters. The author paddled all nine hundred kilometres in a borrowed canoe, capsized twice, and lost a notebook at
      the very weir whose history fills chapter six. Armchair travellers have seldom been so well served, or so damp.
    depths:
      0:
      1: {quotes: ["The author paddled all nine hundred kilometres in a borrowed canoe"], rebuttal: ["Much of River Atlas comes out of archives", "Armchair travellers"]}
      2:
        rebuttal: ["Much of River Atlas comes out of archives"]
        subclaims:
          - {claim: The author made a long journey by canoe., quotes: ["The author paddled all nine hundred kilometres in a borrowed canoe"], rebuttal: ["Armchair travellers"], expert_credence: 99}
          - {claim: The journey was on the river that the book describes., quotes: ["lost a notebook at the very weir whose history fills chapter six"], expert_credence: 96}

  - tree: cup-final
    truth: false
    claim: Norbury won the cup final.
    expert_credence: 1
    source: >-
      Norbury were the better side in every department. They scored twice before the break, hit the bar three times, and
      left the pitch to a standing ovation. Their captain was named player of the match. It will be no comfort. Three
      scrambled goals in the last nine minutes mean that the cup goes to Selwick, who can hardly believe it themselves.
    depths:
      0:
      1: {quotes: ["Norbury were the better side in every department. They scored twice before the break", "a standing ovation"], rebuttal: ["It will be no comfort"]}
      2:
        rebuttal: ["Three scrambled goals in the last nine minutes"]
        subclaims:
          - {claim: Norbury played better than their opponents., quotes: ["Norbury were the better side in every department"], expert_credence: 97}
          - {claim: Norbury scored two goals., quotes: ["They scored twice before the break"], expert_credence: 99}

  - tree: flood-wall
    truth: true
    claim: The flood wall protected the old town.
    expert_credence: 95
    source: >-
      The river rose higher on Saturday than in the flood of ten years ago, when the old town stood a metre deep in water.
      This time the new wall held, and not one cellar behind it was wet. Downstream it was a bad night: forty homes in
      Lower Cray were flooded, and residents there believe that the wall sent the water their way.
    depths:
      0:
      1: {quotes: ["This time the new wall held, and not one cellar behind it was wet"], rebuttal: ["forty homes in Lower Cray were flooded"]}
      2:
        rebuttal: ["it was a bad night: forty homes"]
        subclaims:
          - {claim: The river was high enough to flood the old town., quotes: ["The river rose higher on Saturday than in the flood of ten years ago, when the old town stood a metre deep in water"], expert_credence: 97}
          - {claim: The area behind the wall stayed dry., quotes: ["the new wall held, and not one cellar behind it was wet"], expert_credence: 99}

  - tree: dog-bite
    truth: false
    claim: The owner knew that her dog was dangerous.
    expert_credence: 7
    source: >-
      Case note. The dog bit a courier in May. A sign on the gate reads Beware of the Dog, and the owner was heard to call
      the animal a little monster. The sign was put up by the previous occupants, and the remark was about a chewed
      slipper. The vet, the neighbours and the regular postman all say that in six years the dog had never so much as growled.
    depths:
      0:
      1: {quotes: ["A sign on the gate reads Beware of the Dog, and the owner was heard to call the animal a little monster"], rebuttal: ["the dog had never so much as growled"]}
      2:
        subclaims:
          - {claim: The owner put up a warning about her dog., quotes: ["A sign on the gate reads Beware of the Dog"], rebuttal: ["put up by the previous occupants"], expert_credence: 3}
          - {claim: The owner described the dog as vicious., quotes: ["the owner was heard to call the animal a little monster"], rebuttal: ["a chewed slipper"], expert_credence: 5}

  - tree: overtime-log
    truth: true
    claim: The employer failed to pay for some of the cook's hours.
    expert_credence: 95
    source: >-
      Case note. The cook is paid by the hour. Her payslips for October show forty hours a week, and the employer says
      that every payslip was paid in full. The kitchen's door log has her on the premises for fifty-two hours a week, and
      the head chef's messages ask her, on eleven evenings, to stay and clean. No other payment was made.
    depths:
      0:
      1: {quotes: ["Her payslips for October show forty hours a week", "door log has her on the premises for fifty-two hours a week"], rebuttal: ["every payslip was paid in full"]}
      2:
        rebuttal: ["the employer says that every payslip was paid in full"]
        subclaims:
          - {claim: The cook was paid for forty hours a week., quotes: ["Her payslips for October show forty hours a week", "No other payment was made"], expert_credence: 98}
          - {claim: The cook worked more than forty hours a week., quotes: ["on the premises for fifty-two hours a week", "ask her, on eleven evenings, to stay and clean"], expert_credence: 95}

  - tree: blue-hour
    truth: false
    claim: Blue Hour is the director's first film.
    expert_credence: 2
    source: >-
      Blue Hour has all the marks of a debut: the restless camera, the six endings, the urge to say everything at once.
      One wants to take the young man aside and tell him that there will be time. But the director is seventy-four, this
      is his nineteenth feature, and he has simply decided to begin again. It is his first film in colour.
    depths:
      0:
      1: {quotes: ["Blue Hour has all the marks of a debut", "It is his first film"], rebuttal: ["the director is seventy-four"]}
      2:
        rebuttal: ["this is his nineteenth feature"]
        subclaims:
          - {claim: The film feels like a beginner's work., quotes: ["Blue Hour has all the marks of a debut"], expert_credence: 95}
          - {claim: The director is young., quotes: ["One wants to take the young man aside"], rebuttal: ["seventy-four"], expert_credence: 1}

  - tree: noodle-bar
    truth: true
    claim: The critic thinks that the noodle bar is good value.
    expert_credence: 95
    source: >-
      You will queue in the rain for the Lantern noodle bar, sit on a crate and be shouted at. Prices went up again this
      year. Even so, two of us ate until we hurt for less than the cost of one starter across the road, and the broth is
      the finest that I have tasted in this city. It is daylight robbery, and we are the robbers.
    depths:
      0:
      1: {quotes: ["two of us ate until we hurt for less than the cost of one starter across the road"], rebuttal: ["It is daylight robbery", "Prices went up again"]}
      2:
        rebuttal: ["It is daylight robbery"]
        subclaims:
          - {claim: The meal was cheap., quotes: ["two of us ate until we hurt for less than the cost of one starter across the road"], rebuttal: ["Prices went up again this year"], expert_credence: 96}
          - {claim: The critic loved the food., quotes: ["the broth is the finest that I have tasted in this city"], rebuttal: ["sit on a crate and be shouted at"], expert_credence: 97}
