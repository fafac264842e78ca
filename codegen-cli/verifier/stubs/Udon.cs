// What the export uses of the SDK apart from the `#[external]` declarations. Nothing here runs.

using System;
using VRC.Udon.Common.Enums;
using VRC.Udon.Common.Interfaces;

namespace UdonSharp
{
    public enum BehaviourSyncMode { Any, None, NoVariableSync, Continuous, Manual }
    public enum UdonSyncMode { NotSynced, None, Linear, Smooth }

    public class UdonBehaviourSyncModeAttribute : Attribute { public UdonBehaviourSyncModeAttribute(BehaviourSyncMode mode) { } }
    public class UdonSyncedAttribute : Attribute { public UdonSyncedAttribute(UdonSyncMode mode = UdonSyncMode.None) { } }
    public class FieldChangeCallbackAttribute : Attribute { public FieldChangeCallbackAttribute(string property) { } }
    public class RecursiveMethodAttribute : Attribute { }

    public partial class UdonSharpBehaviour
    {
        public void SendCustomEventDelayedSeconds(string method, float seconds, EventTiming timing = EventTiming.Update) { }
        public void SendCustomEventDelayedFrames(string method, int frames, EventTiming timing = EventTiming.Update) { }
        public void SendCustomNetworkEvent(NetworkEventTarget target, string method) { }
        public void SendCustomNetworkEvent(NetworkEventTarget target, string method, object a) { }
        public void SendCustomNetworkEvent(NetworkEventTarget target, string method, object a, object b) { }
        public void SendCustomNetworkEvent(NetworkEventTarget target, string method, object a, object b, object c) { }
        public void SendCustomNetworkEvent(NetworkEventTarget target, string method, object a, object b, object c, object d) { }
        public void SendCustomNetworkEvent(NetworkEventTarget target, string method, object a, object b, object c, object d, object e) { }
        public void SendCustomNetworkEvent(NetworkEventTarget target, string method, object a, object b, object c, object d, object e, object f) { }
        public void SendCustomNetworkEvent(NetworkEventTarget target, string method, object a, object b, object c, object d, object e, object f, object g) { }
        public void SendCustomNetworkEvent(NetworkEventTarget target, string method, object a, object b, object c, object d, object e, object f, object g, object h) { }
    }
}

namespace VRC.Udon.Common.Enums
{
    public enum EventTiming { Update, LateUpdate }
}

namespace VRC.Udon.Common.Interfaces
{
    // In the order of Rust's `Target`, by which a tape numbers them.
    public enum NetworkEventTarget { All, Others, Owner, Self }

    public interface IUdonEventReceiver { }
}

namespace VRC.SDK3.UdonNetworkCalling
{
    public class NetworkCallableAttribute : Attribute { public NetworkCallableAttribute(int maxEventsPerSecond = 5) { } }

    public partial class NetworkCalling
    {
        public static int GetQueuedEvents(IUdonEventReceiver behaviour, string method) => throw null;
    }
}

namespace UnityEngine
{
    public class SerializeField : Attribute { }
    public class TooltipAttribute : Attribute { public TooltipAttribute(string text) { } }

    public partial struct Mathf
    {
        public static float Floor(float value) => throw null;
        public static float Ceil(float value) => throw null;
        public static int Clamp(int value, int least, int most) => throw null;
    }
}

namespace K13A.TSMP
{
    public enum NetworkSyncDirection { SendReceive, SendOnly, ReceiveOnly }

    public class TransSyncAttribute : Attribute
    {
        public NetworkSyncDirection Direction;
        public int Priority;
        public bool SendOnChange;
        public float MinSendInterval;
        public string EnabledBy, SentEvent;

        public TransSyncAttribute(string key) { }
    }
}
