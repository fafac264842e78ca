using System;
using UdonSharp;
using VRC.SDK3.UdonNetworkCalling;

namespace Sanuki.Kernels
{
    [UdonBehaviourSyncMode(BehaviourSyncMode.NoVariableSync)]
    public class Scoreboard : TsBehaviour
    {
        private string _text = "";

        [NetworkCallable]
        public void Run(string[] names, int[] scores)
        {
            if (names == null) names = new string[0];
            if (scores == null) scores = new int[0];
            int count = Math.Min(names.Length, scores.Length);
            string[] lines = new string[count];
            for (int i = 0; i < count; i++) lines[i] = $"{i + 1}. {names[i]}: {scores[i]}";
            _text = string.Join("\n", lines);
        }
    }
}
